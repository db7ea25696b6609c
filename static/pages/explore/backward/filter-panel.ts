/** The gradients of one map, and the sums that made the gradients of its filter's weights. */

import { html } from "lit";
import { ranking, split, sum } from "../../../common/arrays.ts";
import { _, decimal, threeFigures } from "../../../common/text.ts";
import { gradientShade } from "../../../components/gradient-colours.ts";
import { note } from "../../../components/notice.ts";
import type { Cell } from "../../../components/number-grid.ts";
import { tile } from "../../../components/tile.ts";
import { type Line, ledger, roundingNote } from "../../../components/working.ts";
import { filterGradient, type Question } from "../../../engine/network/gradient-working.ts";
import type { Layer } from "../../../engine/ops/types.ts";
import { isMaps, unravel } from "../../../engine/reads.ts";
import { placeOf } from "../captions.ts";
import { type Context, type Panel, shadeOf } from "../inspector/context.ts";
import {
  gridFigure,
  loneMap,
  mapFigure,
  moreButton,
  numberFigure,
  row,
  sentence,
} from "../inspector/pieces.ts";
import { rowLength } from "../inspector/sections/dense-weights.ts";
import { largestTerms, productLine, productList } from "../inspector/sums.ts";
import { BACKWARD, FEW_TERMS, tinyShade } from "./style.ts";

type Sum = NonNullable<Awaited<ReturnType<typeof filterGradient>>["sum"]>;

const FIRST_KERNELS = 16;

export async function filterPanel(context: Context, question: Question): Promise<Panel> {
  const { wiring, layer, selection } = context;
  const filter = wiring.channelOf(selection);
  const found = await filterGradient(question, layer as Layer, filter, selection.weight);
  const { map, weights, bias, sum: terms } = found;
  if (!weights || !terms) return { view: () => mapAlone(context, map) };
  const value = threeFigures(bias ?? 0);
  const aboutBias = isMaps(layer)
    ? _(
        "A bias is added at every place, so its gradient is the sum of the whole map’s: %(value)s.",
        { value },
      )
    : _("The bias’s gradient is the unit’s own: %(value)s.", { value });
  const view = () => [
    layer.kind === "conv"
      ? [kernels(context, weights, terms.weight), sharedWeight(context, map, weights, terms)]
      : denseWeights(context, map[0], terms),
    bias === undefined ? null : note(aboutBias),
    roundingNote(),
  ];
  return { view };
}

const mapAlone = (context: Context, map: Float32Array) => [
  sentence(_("How fast the loss would rise if each of these values did.")),
  isMaps(context.layer) || context.layer.tokens
    ? loneMap(context, map, gradientShade(map))
    : ledger([[_("Gradient"), map[0]]], threeFigures),
];

/** The gradients of a filter's kernels, where the user chooses one weight. */
function kernels(
  { store, layer, selection, choices }: Context,
  grads: Float32Array,
  chosen: number,
) {
  const [, count, rows, columns] = layer.weight_shape ?? [];
  const [kernel, cell] = unravel(chosen, [count, rows * columns]);
  const choose = (index: number, within: number) =>
    store.select({ ...selection, weight: index * rows * columns + within }, "step");
  const planes = split(grads, count);
  const shade = tinyShade(grads);
  const sizes = planes.map((own, i) => (i === kernel ? Infinity : sum([...own.map(Math.abs)])));
  const buttons = ranking(sizes)
    .slice(0, FIRST_KERNELS * choices.more.value)
    .sort((a, b) => a - b)
    .map(
      (index) => html`<button title=${_("Kernel %(index)s", { index })}
        aria-pressed=${index === kernel} @click=${() => choose(index, cell)}>
        ${tile({ ...shade, values: planes[index], columns }, 30)}
      </button>`,
    );
  const about = ({ index, value }: Cell) => ({
    title: decimal(value ?? 0),
    className: index === cell ? "winner" : "",
    press: () => choose(kernel, index),
  });
  const caption = shade.titled(_("Gradients of kernel %(index)s; press one", { index: kernel }));
  return [
    count > 1 ? html`<div class="kernel-buttons">${buttons}</div>` : null,
    gridFigure(caption, { values: planes[kernel], columns, about, tabStop: () => cell }, shade),
  ];
}

/** @param map the gradients of the filter's map */
function sharedWeight(context: Context, map: Float32Array, grads: Float32Array, terms: Sum) {
  const { layer, selection } = context;
  const { weight, channel, inputs, products, total } = terms;
  const [, y, x] = unravel(weight, layer.weight_shape?.slice(1) ?? []);
  const [source] = layer.sources;
  const [, , columns] = layer.shape;
  const first = selection.at - (selection.at % map.length);
  const unitOf = (i: number) => ({ layer: layer.name, at: first + i });
  const factorsOf = (i: number) => [inputs[i], map[i]];
  const isAll = Math.abs(total - grads[weight]) <= 1e-3 * gradientShade(grads).limit;
  const ending: Line[] = [
    isAll ? null : [_("Its uses in other layers"), grads[weight] - total],
    [_("The weight’s gradient"), grads[weight]],
  ];
  const words = _(
    "The weight in row %(row)s, column %(column)s was used at %(count)s places. Its gradient adds up, over all of them, the input that it met times the gradient there.",
    { row: y, column: x, count: map.length },
  );
  const met = _("%(source)s, map %(index)s", { source, index: channel });
  return [
    sentence(words),
    row(
      mapFigure(met, inputs, columns, shadeOf(context, source, inputs), 90),
      mapFigure(_("× gradients"), map, columns, gradientShade(map), 90),
      mapFigure(_("= products"), products, columns, gradientShade(products), 90),
    ),
    largestTerms(context, { products, unitOf, factorsOf }, ending, BACKWARD),
  ];
}

/** @param grad the unit's */
function denseWeights(context: Context, grad: number, { inputs, products }: Sum) {
  const { wiring, layer, choices } = context;
  const [source] = layer.sources;
  const columns = rowLength(inputs.length);
  const unitOf = (at: number) => ({ layer: source, at });
  const terms = { products, unitOf, factorsOf: (at: number) => [inputs[at], grad] };
  const listed = ranking(products.map(Math.abs)).slice(0, FEW_TERMS * choices.more.value);
  const line = (at: number) =>
    productLine(context, terms, at, { name: placeOf(wiring, unitOf(at)), write: threeFigures });
  const words = _(
    "A dense weight is used once. Its gradient is the input that it met, times the gradient of its unit.",
  );
  return [
    sentence(words),
    row(
      mapFigure(_("Inputs"), inputs, columns, shadeOf(context, source, inputs), 100),
      numberFigure(_("× gradient"), threeFigures(grad)),
      mapFigure(_("= weights’ gradients"), products, columns, gradientShade(products), 100),
    ),
    productList(_("The largest of them"), listed.map(line)),
    moreButton(context, products.length - listed.length),
  ];
}
