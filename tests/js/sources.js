/** The pages' own scripts and styles, by their paths within `static`. */

import { readdirSync } from "node:fs";

export const STATIC = new URL("../../static/", import.meta.url);

export const sources = readdirSync(STATIC, { recursive: true }).filter(
  (name) => /\.(ts|css)$/.test(name) && !/^(built|node_modules)|\.d\.ts$/.test(name),
);
