/** Outlines over a grid or a picture. */

import { make } from "./dom.js";

/** @typedef {{top: number, left: number, height: number, width: number, kind: string}} Box */

/**
 * One box round a window, or one round each tap if they lie apart.
 * @param {number[]} rows
 * @param {number[]} columns
 * @param {string} [kind]
 * @returns {Box[]}
 */
export function boxesOf(rows, columns, kind = "") {
  /** @param {number[]} taps */
  const runs = (taps) =>
    taps[1] - taps[0] > 1 ? taps.map((tap) => [tap, 1]) : [[taps[0], taps.length]];
  return runs(rows).flatMap(([top, height]) =>
    runs(columns).map(([left, width]) => ({ top, left, height, width, kind })),
  );
}

/**
 * The elements are kept, so that a window is seen to slide.
 * @param {HTMLElement} frame
 * @param {Box[]} boxes in cells
 */
export function outline(frame, boxes) {
  const kept = [...frame.querySelectorAll("mark")];
  for (const [i, { kind, ...place }] of boxes.entries()) {
    const mark = kept[i] ?? frame.appendChild(make("mark", ""));
    Object.assign(mark, { className: kind, hidden: false });
    for (const [name, cells] of Object.entries(place))
      mark.style.setProperty(`--${name}`, `${cells}`);
  }
}

/** @param {ParentNode} within */
export function clearMarks(within) {
  for (const mark of within.querySelectorAll("mark")) mark.hidden = true;
}
