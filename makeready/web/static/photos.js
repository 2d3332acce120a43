// The story's photos. They are opened in the browser, and only their sizes go to the server.

import { draft, keep } from "./draft.js";
import { button, byId, make } from "./elements.js";
import { whenChosen, whenDropped } from "./files.js";

const MOST = 64;
const THUMBNAIL_PX = 240;
let story = 0; // a photo that is still opening when its story ends is not the next one's
let changed;

export const photoSizes = () => draft.photos.map(({ width, height }) => ({ width, height }));

export function setUpPhotos(onChange) {
  changed = onChange;
  whenChosen(byId("photo-files"), add);
  whenDropped(add);
  draw();
}

export function clearPhotos() {
  story++;
  byId("photo-problem").textContent = "";
  set([]);
}

async function add(files) {
  const [mine, problems] = [story, []];
  for (const file of files) {
    const photo = await open(file).catch(() => null);
    if (mine !== story) return;
    if (draft.photos.length === MOST) {
      problems.push(`A story may offer at most ${MOST} photos.`);
      break;
    }
    if (photo) set([...draft.photos, photo]);
    else problems.push(`${file.name}: this browser cannot open it as a picture. Use JPEG, PNG or WebP.`);
  }
  byId("photo-problem").textContent = problems.join("\n");
}

async function open(file) {
  const picture = await createImageBitmap(file); // upright: the browser applies the EXIF orientation
  const { width, height } = picture;
  const scale = THUMBNAIL_PX / Math.max(width, height);
  const canvas = make("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  return { name: file.name, width, height, thumbnail: canvas.toDataURL("image/jpeg") };
}

function remove(photo) {
  byId("photo-files").focus();
  set(draft.photos.filter((other) => other !== photo));
}

function set(photos) {
  keep({ photos });
  draw();
  changed();
}

function draw() {
  const items = draft.photos.map((photo, place) =>
    make(
      "li",
      { title: `${photo.name}, ${photo.width} × ${photo.height}` },
      make("img", { src: photo.thumbnail, alt: photo.name }),
      make("b", {}, String(place + 1)),
      Object.assign(
        button("×", () => remove(photo)),
        { ariaLabel: `Remove photo ${place + 1}` },
      ),
    ),
  );
  byId("photos").replaceChildren(...items);
}
