// One scale for every card: the largest at which each row still fits. A wide template gets a wide card.

import { byId, measured } from "./elements.js";

const [GAP, MAT, NARROWEST, TALLEST] = [22, 14, 160, 340]; // in pixels; the first two are also in editor.css
const GRID = 400; // the columns that a row's cards share
const RULERS = [10, 20, 50, 100, 200, 500]; // in millimetres

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function drawToOneScale(results) {
  const room = results.clientWidth + GAP;
  const across = [5, 3, 2].find((count) => count * (NARROWEST + GAP) <= room) ?? 1;
  const rows = [...results.querySelectorAll(".cards")].flatMap((list) =>
    inRows([...list.querySelectorAll(".card")], across),
  );
  if (!rows.length) return;
  // A short row keeps places for the cards that it lacks.
  const widths = (row, mm) =>
    Array.from(
      { length: across },
      (_, place) => GAP + Math.max(NARROWEST, (row[place]?.template.width ?? 0) * mm + MAT),
    );

  let mm = TALLEST / Math.max(...rows.flat().map(({ template }) => template.height));
  while (mm > 0.001 && rows.some((row) => sum(widths(row, mm)) > room)) mm *= 0.99;

  for (const row of rows) {
    const needed = widths(row, mm);
    const spare = (room - sum(needed)) / across;
    const edge = (place) => Math.round((GRID * (sum(needed.slice(0, place)) + place * spare)) / room);
    row.forEach((card, place) => measured(card, { span: edge(place + 1) - edge(place) }));
  }
  const ruler = RULERS.findLast((length) => length * mm <= NARROWEST) ?? 1;
  measured(results, { mm: `${mm}px`, grid: GRID, ruler });
  byId("ruler").textContent = `${ruler} mm`;
}

function inRows(cards, across) {
  return Array.from({ length: Math.ceil(cards.length / across) }, (_, row) =>
    cards.slice(row * across, (row + 1) * across),
  );
}
