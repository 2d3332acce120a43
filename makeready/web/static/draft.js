// The story in hand, kept until its tab closes: a reload, or a look at the catalogue, loses none of it.

import { catalogue } from "./api.js";
import { inTab } from "./storage.js";

const NAME = `draft.${catalogue}`;
const BLANK = { fields: {}, photos: [], neighbours: [], used: [] };

export const draft = { ...BLANK, ...JSON.parse(inTab.get(NAME) || "{}") };

export const keep = (parts) => inTab.set(NAME, JSON.stringify(Object.assign(draft, parts)));
