/** A weight matrix as a diagram: inputs above, outputs below, and a line for each weight. */

import { upTo } from "../../../common/arrays.ts";
import { shape } from "../../../common/dom.ts";

const [STEP, HEIGHT, RADIUS] = [40, 110, 7];

/** Its children are a group for each output, in order, and then the inputs. */
export function wires(matrix: number[][], colourOf: (weight: number) => string, label: string) {
  const [outputs, inputs] = [matrix.length, matrix[0].length];
  const width = STEP * Math.max(outputs, inputs);
  const xOf = (index: number, count: number): number =>
    width / 2 + STEP * (index - (count - 1) / 2);
  const [top, bottom] = [RADIUS + 2, HEIGHT - RADIUS - 2];
  const groups = matrix.map((weights, row) => {
    const x1 = xOf(row, outputs);
    const lines = weights.flatMap((weight, column) =>
      weight
        ? shape("line", {
            x1,
            y1: bottom,
            x2: xOf(column, inputs),
            y2: top,
            stroke: colourOf(weight),
          })
        : [],
    );
    const group = shape("g", {});
    group.append(...lines, shape("circle", { cx: x1, cy: bottom, r: RADIUS }));
    return group;
  });
  const svg = shape("svg", {
    class: "wires",
    viewBox: `0 0 ${width} ${HEIGHT}`,
    role: "img",
    "aria-label": label,
  });
  svg.style.maxWidth = `${width / 16}rem`;
  svg.append(
    ...groups,
    ...upTo(inputs).map((i) => shape("circle", { cx: xOf(i, inputs), cy: top, r: RADIUS })),
  );
  return svg;
}
