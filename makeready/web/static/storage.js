// Text that outlasts a page. Where the browser withholds its storage, or it is full, nothing is kept.

function storage(area) {
  const using = (action) => {
    try {
      return action(window[area]);
    } catch {
      return undefined;
    }
  };
  const key = (name) => `makeready.${name}`;
  return {
    get: (name) => using((kept) => kept.getItem(key(name))) ?? "",
    set: (name, text) => using((kept) => kept.setItem(key(name), text)),
    remove: (name) => using((kept) => kept.removeItem(key(name))),
    names: (start) =>
      (using(Object.keys) ?? [])
        .filter((name) => name.startsWith(key(start)))
        .map((name) => name.slice(key("").length)),
  };
}

export const inTab = storage("sessionStorage");
export const inBrowser = storage("localStorage");
