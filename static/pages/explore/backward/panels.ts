/** The inspector's panels in the backward pass: a unit's gradient, a weight's, and a layer's. */

import { folded, ranking, sizeOf, split, sum, type Tensor } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { _, counted, dimensions, share, threeFigures } from "../../../common/text.ts";
import { gradientScale, gradientShade } from "../../../components/gradient-colours.ts";
import { figure, tile } from "../../../components/tiles.ts";
import type { Layer } from "../../../engine/engine.ts";
import { shapeAsMaps } from "../../../engine/maps.ts";
import type { filterGradient, GradientWorking } from "../../../engine/network/gradient-working.ts";
import type { Terms } from "../../../engine/network/readers.ts";
import { isMaps, unravel } from "../../../engine/reads.ts";
import { placeOf } from "../captions.ts";
import { legendOf } from "../inspector/filter-panel.ts";
import { patchSums } from "../inspector/kinds/conv.ts";
import { largestTerms } from "../inspector/kinds/linear.ts";
import type { Content, Context } from "../inspector/parts.ts";
import * as parts from "../inspector/parts.ts";
import { ruleFor, ruleOfLayer } from "./rules.ts";

export type FilterGradient = Awaited<ReturnType<typeof filterGradient>>;

/** Up to this many terms are written out one by one. */
const FEW_TERMS = 9;
const FIRST_KERNELS = 16;

const ledger = (...lines: [string, number][]) => parts.ledgerIn(threeFigures, lines);

export function unitPanel(context: Context, working: GradientWorking): Content[] {
  const { value, parts: all, unexplained, start } = working;
  if (start) {
    return [
      parts.sentence(
        _(
          "The backward pass starts here, with probability minus target. The target is 1 for the true class, and 0 for the others.",
        ),
      ),
      ledger(
        [_("Probability"), start.probability],
        [_("− Target"), start.target],
        [_("Gradient"), value],
      ),
      parts.roundingNote(),
    ];
  }
  const isOne = all.length === 1 && !unexplained.length;
  const from = (layer: string) => _("From %(layer)s", { layer });
  const totals: [string, number][] = all.map(({ layer, total }) => [from(layer), total]);
  if (unexplained.length)
    totals.push([from(unexplained.join(", ")), value - sum(all.map(({ total }) => total))]);
  const lead = unexplained.length
    ? _("convscope cannot explain the part of this gradient that comes through %(layer)s.", {
        layer: unexplained.join(", "),
      })
    : all.length
      ? _(
          "This unit is read more than once, and its gradient is the sum of what comes back each way.",
        )
      : _("Nothing on the way to the loss reads this unit.");
  return [
    ...(isOne ? [] : [parts.sentence(lead), ledger(...totals, [_("Gradient"), value])]),
    ...all.flatMap((terms) => [
      ...(isOne ? [] : [make("h3", "", from(terms.layer))]),
      parts.sentence(ruleFor(context.wiring.layer(terms.layer), terms, working.own)),
      ...sumOf(context, terms, isOne ? [_("Gradient"), value] : [from(terms.layer), terms.total]),
    ]),
    parts.roundingNote(),
    make("p", "note unpictured", _("Press a term to follow the gradient towards the answer.")),
  ];
}

function sumOf(context: Context, terms: Terms, result: [string, number]): Content[] {
  const { layer: name, places, grads, slopes, products } = terms;
  const layer = context.wiring.layer(name);
  if (layer.kind === "conv") return underKernels(context, terms, result);
  const termAt = (i: number) => ({
    unit: { layer: name, at: Number(places[i]) },
    factors: [grads[i], slopes[i]],
  });
  const listed = [...places.keys()].filter((i) => places.length <= FEW_TERMS || slopes[i]);
  if (layer.kind === "linear" || listed.length > FEW_TERMS)
    return largestTerms(context, products, termAt, {
      scale: gradientScale(),
      ending: [result],
      format: threeFigures,
    });
  const lines = listed.flatMap((i) => {
    const { unit } = termAt(i);
    const label = _("Gradient of %(layer)s, %(place)s", {
      layer: name,
      place: placeOf(context.wiring, unit),
    });
    const slope = `${i === listed[0] || listed.length === 1 ? "" : "+ "}`;
    return [
      parts.term(unit, "", ...parts.entry(slope + label, threeFigures(grads[i]))),
      make("p", "", ...parts.entry(_("× its slope"), threeFigures(slopes[i]))),
    ];
  });
  return [parts.ledger(...lines, [result[0], threeFigures(result[1])])];
}

const underKernels: typeof sumOf = (
  context,
  { layer, indices, grads, slopes, products },
  result,
) => {
  const shape = indices.map(({ length }) => length);
  const [above, made] = [grads, products].map(tinyShade);
  const weights = parts.weightShade({ ...context, layer: context.wiring.layer(layer) });
  const terms = {
    inputs: folded(grads, shape),
    weight: folded(slopes, shape),
    products: folded(products, shape),
    channel_sums: folded(products, [shape[0], shape[1] * shape[2]]).map(sum),
    reads: [{ layer, indices }],
  };
  return patchSums(context, terms, {
    shades: [above, weights, made],
    titles: (index) => [
      inSteps(_("Gradients of %(layer)s, map %(index)s", { layer, index }), above),
      _("× flipped kernel"),
      inSteps(_("= products"), made),
    ],
    ending: [result],
    format: threeFigures,
    gap: _("No window met the unit with this weight"),
  });
};

/** A cell has room for two decimals, so small gradients are written in steps of a power of ten. */
function tinyShade(values: ArrayLike<number>) {
  const shade = gradientShade(values);
  return { ...shade, step: shade.limit < 0.3 ? 10 ** Math.floor(Math.log10(shade.limit)) : 1 };
}

const inSteps = (title: string, { step }: { step: number }): string =>
  step === 1
    ? title
    : _("%(title)s, in units of %(step)s", {
        title,
        step: threeFigures(step).replace(".00e", "e"),
      });

export function filterPanel(
  context: Context,
  found: FilterGradient,
  choose: (weight: number) => void,
): Content[] {
  const { layer } = context;
  const { map, weights, bias, sum: terms } = found;
  if (!weights || !terms) {
    const shade = gradientShade(map);
    const words = parts.sentence(_("How fast the loss would rise if each of these values did."));
    if (!isMaps(layer) && !layer.tokens) return [words, ledger([_("Gradient"), map[0]])];
    return [
      words,
      make("div", "row", tile(map, shapeAsMaps(layer)[2], shade, 170), legendOf(shade, "")),
    ];
  }
  const own =
    layer.kind === "conv"
      ? sharedWeight(context, { ...found, weights, sum: terms }, choose)
      : denseWeights(context, map[0], terms);
  const about = _(
    "A bias is added at every place, so its gradient is the sum of the whole map’s: %(value)s.",
    { value: threeFigures(bias ?? 0) },
  );
  const plain = _("The bias’s gradient is the unit’s own: %(value)s.", {
    value: threeFigures(bias ?? 0),
  });
  return [
    ...own,
    ...(bias === undefined ? [] : [make("p", "note", isMaps(layer) ? about : plain)]),
    parts.roundingNote(),
  ];
}

function sharedWeight(
  context: Context,
  {
    map,
    weights,
    sum: { weight, channel, inputs, products, total },
  }: FilterGradient & { weights: Float32Array; sum: object },
  choose: (weight: number) => void,
): Content[] {
  const { layer, selection, choices } = context;
  const [, ...shape] = layer.weight_shape ?? [];
  const [[kernel, row, column], area] = [unravel(weight, shape), sizeOf(shape.slice(1))];
  const [kernels, shade] = [split(weights, shape[0]), tinyShade(weights)];
  const listed = ranking(
    kernels.map((own, i) => (i === kernel ? Infinity : sum([...own.map(Math.abs)]))),
  )
    .slice(0, FIRST_KERNELS * choices.more)
    .sort((a, b) => a - b);
  const buttons = listed.map((i) => {
    const button = parts.action(
      `kernel ${i}`,
      "",
      () => choose(i * area + (weight % area)),
      tile(kernels[i], shape[2], shade, 30),
    );
    return Object.assign(button, {
      title: _("Kernel %(index)s", { index: i }),
      ariaPressed: String(i === kernel),
    });
  });
  const grid = parts.numberGrid(kernels[kernel], shape[2], shade);
  for (const [i, cell] of [...grid.querySelectorAll("span")].entries()) {
    const button = parts.action(
      `weight ${i}`,
      i === weight % area ? "winner" : "",
      () => choose(kernel * area + i),
      cell.textContent ?? "",
    );
    button.style.cssText = cell.style.cssText;
    cell.replaceWith(
      Object.assign(button, { title: cell.title, tabIndex: i === weight % area ? 0 : -1 }),
    );
  }
  const [source, columns, first] = [
    layer.sources[0],
    layer.shape[2],
    selection.at - (selection.at % map.length),
  ];
  const termAt = (i: number) => ({
    unit: { layer: layer.name, at: first + i },
    factors: [inputs[i], map[i]],
  });
  const isAll = Math.abs(total - weights[weight]) <= 1e-3 * shade.limit;
  const others: [string, number][] = isAll
    ? []
    : [[_("Its uses in other layers"), weights[weight] - total]];
  return [
    ...(shape[0] > 1 ? [make("div", "kernel-buttons", ...buttons)] : []),
    figure(inSteps(_("Gradients of kernel %(index)s; press one", { index: kernel }), shade), grid),
    parts.sentence(
      _(
        "The weight in row %(row)s, column %(column)s was used at %(count)s places. Its gradient adds up, over all of them, the input that it met times the gradient there.",
        { row, column, count: map.length },
      ),
    ),
    make(
      "div",
      "row",
      figure(
        _("%(source)s, map %(index)s", { source, index: channel }),
        tile(inputs, columns, parts.shadeOf(context, source, inputs), 90),
      ),
      figure(_("× gradients"), tile(map, columns, gradientShade(map), 90)),
      figure(_("= products"), tile(products, columns, gradientShade(products), 90)),
    ),
    ...largestTerms(context, products, termAt, {
      scale: gradientScale(),
      ending: [...others, [_("The weight’s gradient"), weights[weight]]],
      format: threeFigures,
    }),
  ];
}

/** @param grad the unit's */
function denseWeights(
  context: Context,
  grad: number,
  { inputs, products }: { inputs: number[]; products: number[] },
): Content[] {
  const { wiring, layer, choices } = context;
  const [source, columns] = [layer.sources[0], Math.max(10, Math.floor(Math.sqrt(inputs.length)))];
  const listed = ranking(products.map(Math.abs)).slice(0, FEW_TERMS * choices.more);
  const rows = listed.map((at) =>
    parts.term(
      { layer: source, at },
      "product",
      make("span", "", placeOf(wiring, { layer: source, at })),
      make("span", "", `${threeFigures(inputs[at])} × ${threeFigures(grad)}`),
      make("b", "", threeFigures(products[at])),
    ),
  );
  return [
    parts.sentence(
      _(
        "A dense weight is used once. Its gradient is the input that it met, times the gradient of its unit.",
      ),
    ),
    make(
      "div",
      "row",
      figure(_("Inputs"), tile(inputs, columns, parts.shadeOf(context, source, inputs), 100)),
      figure(_("× gradient"), make("b", "bias", threeFigures(grad))),
      figure(_("= weights’ gradients"), tile(products, columns, gradientShade(products), 100)),
    ),
    make("div", "products", make("h3", "", _("The largest of them")), ...rows),
    ...parts.moreButton(context, products.length - listed.length),
  ];
}

/**
 * @param tensors the layer's gradients
 * @param layers those that have one
 */
export function layerPanel(
  { layer }: Context,
  tensors: Map<string, Tensor>,
  layers: Layer[],
): Content[] {
  const [values, weights] = ["", ".weight"].map((part) => tensors.get(layer.name + part)?.values);
  const length = (own?: Float32Array) =>
    own && threeFigures(Math.sqrt(own.reduce((total, value) => total + value * value, 0)));
  const facts = [
    [_("Shape"), dimensions(layer.shape)],
    [_("Units"), counted(sizeOf(layer.shape))],
    [_("Units with a gradient"), values && share(values.filter(Boolean).length / values.length)],
    [_("Length of the units’ gradient"), length(values)],
    [_("Length of the weights’ gradient"), length(weights)],
  ].flatMap(([name, value]) => (value ? [make("dt", "", `${name}`), make("dd", "", value)] : []));
  const readers = layers.filter(({ sources }) => sources.includes(layer.name));
  return [
    parts.sentence(_("A unit’s gradient says how fast the loss would rise if that unit did.")),
    ...readers.map((reader) => make("p", "note", ruleOfLayer(reader))),
    make("dl", "facts", ...facts),
  ];
}
