/** The arithmetic behind one cell of a gradient, written out. */

import { sum, upTo } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { formatted, term } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import { shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
import { asWorking } from "../../../engine/playground/solve.ts";
import type { Content } from "../types.ts";
import { type Folds, ledger, roundingNote, sumOf, weightedSum } from "./working.ts";

export type How = { isHidden: boolean; folds: Folds; mode: string; isGated: boolean };
/**
 * `above` are the maps, rows and columns of the gradient from above that take part, and `read` the
 * rows and columns of the input.
 */
export type Explain = (
  pass: ReturnType<typeof import("../../../engine/playground/solve.ts").backwards>,
  cell: number[],
  how: How,
) => { content: Content[]; above: number[][]; read?: number[][] };

const lead = (words: string, { isGated }: How): Content[] => [
  make("p", "", words),
  ...(isGated
    ? [make("p", "note", _("First, ReLU sets the gradient to 0 wherever its output was 0."))]
    : []),
];

const ofGradients = (title: string) => ({ title, scale: gradientScale() });

export const inputWorking: Explain = (pass, cell, how) => {
  const { indices: above, grads, slopes, products, total } = pass.inputWorking(cell);
  const { isHidden } = how;
  if (how.mode === "conv") {
    const working = asWorking(
      above.map(({ length }) => length),
      [grads, slopes, products],
    );
    const looks = [
      ofGradients(_("From above")),
      { title: _("Flipped") },
      ofGradients(_("Products")),
    ];
    const nameOf = (filter: number) => _("Filter %(filter)s", { filter });
    const words = _(
      "Each output whose window held this cell hands back its gradient, times the weight that lay on the cell. Where there is no such output, a 0 stands in.",
    );
    return {
      above,
      content: [
        ...lead(words, how),
        ...weightedSum(working, { ...how, looks, nameOf, result: _("Gradient") }),
      ],
    };
  }
  const rule =
    how.mode === "max"
      ? _(
          "Each window that holds this cell hands back its gradient times 1 if the cell won it, and times 0 if not. Of equal cells, the first wins.",
        )
      : _(
          "Each window that holds this cell hands back its gradient, times the cell’s share of the average.",
        );
  const terms = grads.map((grad, i) => `${term(grad)}×${isHidden ? "?" : term(slopes[i])}`);
  const content = [
    ...lead(terms.length ? rule : _("No window holds this cell, so it has no effect."), how),
    sumOf([terms]),
    ledger([_("Gradient"), isHidden ? "?" : formatted(total)]),
    ...roundingNote([...grads, ...slopes, total]),
  ];
  return { above, content };
};

export const weightWorking: Explain = (pass, cell, how) => {
  const { indices: read, inputs, grads, products } = pass.weightWorking(cell);
  const shape = read.map(({ length }) => length);
  const looks = [
    { title: _("What it met") },
    ofGradients(_("From above")),
    ofGradients(_("Products")),
  ];
  const words = _(
    "This weight was used in every window. Its gradient adds up the input that it met in each, times that window’s gradient.",
  );
  const content = weightedSum(asWorking([1, ...shape], [inputs, grads, products]), {
    ...how,
    looks,
  });
  return {
    above: [[cell[0]], ...shape.map(upTo)],
    read,
    content: [...lead(words, how), ...content],
  };
};

export const biasWorking: Explain = ({ gated, gradients }, [, filter], how) => {
  const own = gated[filter] as number[][];
  const content = [
    ...lead(
      _("The bias is added to every output of its filter, so its gradient is the sum of theirs."),
      how,
    ),
    sumOf(own.map((row) => row.map(term))),
    ledger([_("Gradient"), how.isHidden ? "?" : formatted(gradients.bias[filter])]),
    ...roundingNote([...valuesOf(own), sum(valuesOf(own))]),
  ];
  return { above: [[filter], ...shapeOf(own).map(upTo)], content };
};
