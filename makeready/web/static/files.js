// Taking files from the user.

export function whenChosen(input, take) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  });
}

/** Anywhere on the page. */
export function whenDropped(take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/** A file that cannot be read would fail its request just as if the server were away. */
export async function formOf(filesByField) {
  const form = new FormData();
  for (const [field, files] of Object.entries(filesByField)) {
    for (const file of files) {
      const reader = file.stream().getReader();
      await reader.read().catch(() => {
        throw new Error(`${file.name}: it is a folder, or has changed since. Choose the files again.`);
      });
      reader.cancel();
      form.append(field, file);
    }
  }
  return form;
}
