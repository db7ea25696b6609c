/** A weight matrix as a diagram: inputs above, outputs below, and a line for each weight. */

import { html, svg } from "lit";
import { follow, styles } from "../../../components/view.ts";

const STEP = 40;
const HEIGHT = 110;
const RADIUS = 7;
const TOP = RADIUS + 2;
const BOTTOM = HEIGHT - TOP;

/** @param chosen the row whose output stands out */
export function wires(
  matrix: number[][],
  colourOf: (weight: number) => string,
  label: string,
  chosen: () => number | undefined,
) {
  const inputs = matrix[0].length;
  const width = STEP * Math.max(matrix.length, inputs);
  const xOf = (index: number, count: number) => width / 2 + STEP * (index - (count - 1) / 2);
  const dot = (x: number, y: number) => svg`<circle cx=${x} cy=${y} r=${RADIUS}></circle>`;
  const outputs = matrix.map((weights, row) => {
    const x = xOf(row, matrix.length);
    const line = (weight: number, column: number) =>
      svg`<line x1=${x} y1=${BOTTOM} x2=${xOf(column, inputs)} y2=${TOP}
        stroke=${colourOf(weight)}></line>`;
    return svg`<g class=${follow(() => (row === chosen() ? "chosen" : ""))}>
      ${weights.map((weight, column) => (weight ? line(weight, column) : null))}${dot(x, BOTTOM)}
    </g>`;
  });
  return html`<svg class="wires" viewBox="0 0 ${width} ${HEIGHT}" role="img" aria-label=${label}
    ${styles({ "max-width": `${width / 16}rem` })}>
    ${outputs}${matrix[0].map((_weight, column) => dot(xOf(column, inputs), TOP))}
  </svg>`;
}
