/** Outlines over a grid or a picture. */

import { html } from "lit";
import { styles } from "./view.ts";

export type Box = { top: number; left: number; height: number; width: number; kind: string };

/** One box round a window, or one round each tap if they lie apart. */
export function boxesOf(rows: number[], columns: number[], kind = ""): Box[] {
  const runs = (taps: number[]) =>
    taps[1] - taps[0] > 1 ? taps.map((tap) => [tap, 1]) : [[taps[0], taps.length]];
  return runs(rows).flatMap(([top, height]) =>
    runs(columns).map(([left, width]) => ({ top, left, height, width, kind })),
  );
}

/** Inside a `.frame`. The elements are kept, so that a window is seen to slide. */
export const marks = (boxes: Box[]) =>
  boxes.map(({ kind, top, left, height, width }) => {
    const place = { "--top": top, "--left": left, "--height": height, "--width": width };
    return html`<mark class=${kind} ${styles(place)}></mark>`;
  });
