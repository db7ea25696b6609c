/** The arithmetic behind one cell of a gradient, written out. */

import { sum, upTo } from "../../../common/arrays.ts";
import { term } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import type { Content } from "../../../components/view.ts";
import { ledger, sumOfTerms } from "../../../components/working.ts";
import { shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
import { asWorking, type backwards } from "../../../engine/playground/solve.ts";
import type { Context } from "../types.ts";
import { answerIn, noteIfRounded, weightedSum } from "./working.ts";

/**
 * `above` are the maps, rows and columns of the gradient from above that take part, and `read` the
 * rows and columns of the input.
 */
type Explain = (
  pass: ReturnType<typeof backwards>,
  cell: number[],
  context: Context,
  mode: string,
) => { words: string; content: Content; above: number[][]; read?: number[][] };

const ofGradients = (title: string) => ({ title, scale: gradientScale() });

/** @param factors all the numbers in its terms */
const addedUp = (terms: string[][], total: number, factors: number[], context: Context) => [
  sumOfTerms(terms),
  ledger([[_("Gradient"), total]], answerIn(context)),
  noteIfRounded(factors),
];

const input: Explain = (pass, cell, context, mode) => {
  const { indices: above, grads, slopes, products, total } = pass.inputWorking(cell);
  if (mode === "conv") {
    const shape = above.map(({ length }) => length);
    const content = weightedSum(asWorking(shape, [grads, slopes, products]), context, {
      looks: [ofGradients(_("From above")), { title: _("Flipped") }, ofGradients(_("Products"))],
      nameOf: (filter) => _("Filter %(filter)s", { filter }),
      result: _("Gradient"),
    });
    const words = _(
      "Each output whose window held this cell hands back its gradient, times the weight that lay on the cell. Where there is no such output, a 0 stands in.",
    );
    return { words, content, above };
  }
  const rule =
    mode === "max"
      ? _(
          "Each window that holds this cell hands back its gradient times 1 if the cell won it, and times 0 if not. Of equal cells, the first wins.",
        )
      : _(
          "Each window that holds this cell hands back its gradient, times the cell’s share of the average.",
        );
  const terms = grads.map((grad, i) => `${term(grad)}×${answerIn(context, term)(slopes[i])}`);
  return {
    words: terms.length ? rule : _("No window holds this cell, so it has no effect."),
    content: addedUp([terms], total, [...grads, ...slopes, total], context),
    above,
  };
};

const kernel: Explain = (pass, cell, context) => {
  const { indices: read, inputs, grads, products } = pass.weightWorking(cell);
  const shape = read.map(({ length }) => length);
  const content = weightedSum(asWorking([1, ...shape], [inputs, grads, products]), context, {
    looks: [{ title: _("What it met") }, ofGradients(_("From above")), ofGradients(_("Products"))],
  });
  const words = _(
    "This weight was used in every window. Its gradient adds up the input that it met in each, times that window’s gradient.",
  );
  return { words, content, above: [[cell[0]], ...shape.map(upTo)], read };
};

const bias: Explain = ({ gated, gradients }, [, filter], context) => {
  const own = gated[filter] as number[][];
  const terms = own.map((row) => row.map(term));
  const values = valuesOf(own);
  return {
    words: _(
      "The bias is added to every output of its filter, so its gradient is the sum of theirs.",
    ),
    content: addedUp(terms, gradients.bias[filter], [...values, sum(values)], context),
    above: [[filter], ...shapeOf(own).map(upTo)],
  };
};

export const GRADIENT_WORKINGS = { input, kernel, bias };
