/** How far a first block sees in a photo: a ResNet's beside a transformer's. */

import { signal } from "@preact/signals-core";
import { contextOf } from "../../../common/dom.ts";
import { reachView } from "../../../components/patch-view.ts";
import { photo } from "../../../engine/engine.ts";
import type { Start } from "../live-figure.ts";

const SIDE = 224;
const PATCH = 16;

export const reach: Start = async () => {
  const whole = await createImageBitmap(await photo("cat"));
  const side = Math.min(whole.width, whole.height);
  const left = (whole.width - side) / 2;
  const top = (whole.height - side) / 2;
  const square = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  contextOf(square).drawImage(whole, left, top, side, side, 0, 0, SIDE, SIDE);
  const patches = { photo: square, rows: SIDE / PATCH, columns: SIDE / PATCH };
  const pointed = signal<number | null>(null);
  return { view: () => reachView(patches, pointed.value, (cell) => (pointed.value = cell)) };
};
