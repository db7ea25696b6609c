/** A photo that is lit where a map is high, and dark elsewhere. */

import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { clamp, largest } from "../common/arrays.ts";
import { contextOf } from "../common/dom.ts";
import { track } from "../common/tasks.ts";
import { painted } from "./paint.ts";
import { type Content, follow } from "./view.ts";

const DARKEST = 0.86;
/** As shares of the way up to the peak: it is darkest below the first, and clear above the second. */
const DIM = 0.3;
const CLEAR = 0.8;

/** @param map a square. Where it is 0 or less, the photo is always dark. */
export const spotlight = (photo: Content, map: () => Float32Array | undefined) =>
  html`<span class="spotlight">${photo}${follow(() => veilOf(map()))}</span>`;

function veilOf(map?: Float32Array) {
  if (!map) return null;
  const side = Math.sqrt(map.length);
  const veil = new ImageData(side, side);
  const peak = Math.max(largest(map), Number.MIN_VALUE);
  // What all places have in common tells none from another. But a level map must stay lit.
  const floor = clamp(Math.min(...map), 0, peak / 2);
  for (const [i, value] of map.entries()) {
    const height = (value - floor) / (peak - floor);
    veil.data[4 * i + 3] = 255 * DARKEST * clamp((CLEAR - height) / (CLEAR - DIM), 0, 1);
  }
  return html`<canvas class="veil" ${painted(veil)}></canvas>`;
}

/** A square picture file, drawn at that side. */
export function thumbnail(bytes: Uint8Array<ArrayBuffer>, side: number) {
  const draw = async (canvas: HTMLCanvasElement) => {
    const bitmap = await createImageBitmap(new Blob([bytes]));
    const context = contextOf(canvas);
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, side, side);
    bitmap.close();
  };
  // Training names a photo that is damaged.
  const start = (canvas?: Element) =>
    canvas && track(draw(canvas as HTMLCanvasElement)).catch(() => {});
  return html`${guard([bytes], () => html`<canvas width=${side} height=${side} ${ref(start)}></canvas>`)}`;
}
