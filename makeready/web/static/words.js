// Numbers as the pages write them.

export const number = (value) => Math.round(value).toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (part, whole = 1) => `${Math.round((100 * part) / whole)}%`;
export const size = ({ width, height }) => `${number(width)} × ${number(height)} mm`;
export const dimensions = (template) => `${counted(template.columns, "column")}, ${size(template)}`;
export const uses = ({ usage }) => (usage ? counted(usage, "use") : "never used");
