// The story's photos. They are opened in the browser, and only their sizes go to the server.

import { button, byId, make, takeFiles } from "./elements.js";

const MOST = 64;
let photos = [];
let changed = () => {};

export const photoSizes = () => photos.map(({ width, height }) => ({ width, height }));

export function setUpPhotos(onChange) {
  changed = onChange;
  takeFiles(byId("photo-files"), add);
}

export function clearPhotos() {
  photos.forEach(({ address }) => URL.revokeObjectURL(address));
  photos = [];
  byId("photo-problem").textContent = "";
  draw();
}

async function add(files) {
  const problems = [];
  for (const file of files) {
    if (photos.length === MOST) {
      problems.push(`A story may offer at most ${MOST} photos.`);
      break;
    }
    try {
      photos.push(await open(file));
    } catch {
      problems.push(`${file.name}: this browser cannot open it as a picture. Use JPEG, PNG or WebP.`);
    }
  }
  byId("photo-problem").textContent = problems.join("\n");
  draw();
  changed();
}

function open(file) {
  const address = URL.createObjectURL(file);
  return new Promise((resolve, reject) => {
    const image = make("img", { src: address });
    // The natural size is the upright one: the browser has applied the EXIF orientation.
    image.onload = () =>
      resolve({ name: file.name, address, width: image.naturalWidth, height: image.naturalHeight });
    image.onerror = () => reject(URL.revokeObjectURL(address));
  });
}

function remove(photo) {
  URL.revokeObjectURL(photo.address);
  photos = photos.filter((other) => other !== photo);
  draw();
  byId("photo-files").focus();
  changed();
}

function draw() {
  const items = photos.map((photo, place) =>
    make(
      "li",
      { title: `${photo.name}, ${photo.width} × ${photo.height}` },
      make("img", { src: photo.address, alt: photo.name }),
      make("b", {}, String(place + 1)),
      Object.assign(
        button("×", () => remove(photo)),
        { ariaLabel: `Remove photo ${place + 1}` },
      ),
    ),
  );
  byId("photos").replaceChildren(...items);
}
