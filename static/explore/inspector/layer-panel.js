/** A whole layer in figures: what it costs, what it sees, and how its values are spread. */

import { sizeOf, upTo } from "../../common/arrays.js";
import { make } from "../../common/dom.js";
import { _, counted, dimensions, share, twoFigures } from "../../common/text.js";
import { captionOf } from "../captions.js";
import * as parts from "./parts.js";

/** @import {Content, Context} from "./parts.js" */

/** On each side of zero. */
const BINS = 12;

/**
 * @param {Context} context
 * @returns {Content[]}
 */
export function layerPanel(context) {
  const { wiring, shading, layer } = context;
  const values = shading.values(layer.name) ?? new Float32Array();
  const count = sizeOf(layer.shape);
  const active = values.filter((value) => value > 0).length;
  const [, ...seen] = wiring.fieldOf(wiring.middleOf(layer)).get(wiring.input.name) ?? [];
  const field = layer.receptive_field ?? seen.map((along) => Math.max(...along) - along[0] + 1);
  const facts = [
    [_("Shape"), dimensions(layer.shape)],
    [_("Units"), counted(count)],
    [_("Parameters"), counted(layer.parameters)],
    [_("A dense layer this size"), layer.dense_parameters && counted(layer.dense_parameters)],
    [_("Receptive field"), field.length && _("%(size)s pixels", { size: dimensions(field) })],
    [_("Active (above 0)"), _("%(share)s of units", { share: share(active / count) })],
  ].flatMap(([name, value]) =>
    value ? [make("dt", "", `${name}`), make("dd", "", `${value}`)] : [],
  );
  return [
    parts.sentence(captionOf(layer)),
    make("dl", "facts", ...facts),
    ...saving(context),
    histogram(context, values),
  ];
}

/**
 * @param {Context} context
 * @returns {Content[]}
 */
function saving({ layer: { kind, parameters, dense_parameters: dense = 0 } }) {
  const times = Math.round(dense / parameters);
  if (kind !== "conv" || times < 2) return [];
  const words = _(
    "A dense layer with the same inputs and outputs would need %(times)s times as many parameters: here each unit reads only a patch, and a whole map shares one filter.",
    { times },
  );
  return [make("p", "note", words)];
}

/**
 * Exact zeros are counted apart: after a ReLU they would dwarf all the rest.
 * @param {Context} context
 * @param {Float32Array} values
 */
function histogram(context, values) {
  const { scale, limit } = parts.shadeOf(context, context.layer.name);
  const low = scale.signed ? -limit : 0;
  const width = (limit - low) / (2 * BINS);
  const counts = upTo(2 * BINS).fill(0);
  for (const value of values) {
    if (value) counts[Math.max(0, Math.min(2 * BINS - 1, Math.floor((value - low) / width)))]++;
  }
  const tallest = Math.max(...counts);
  const bars = counts.map((count, i) => {
    const bar = make("i", count ? "" : "empty");
    const [from, to] = [low + i * width, low + (i + 1) * width];
    bar.style.height = `${(100 * count) / (tallest || 1)}%`;
    bar.style.background = scale.colour((from + to) / 2 / limit);
    bar.title = _("%(from)s to %(to)s: %(count)s", {
      from: twoFigures(from),
      to: twoFigures(to),
      count,
    });
    return bar;
  });
  const chart = make("div", "histogram", ...bars);
  chart.role = "img";
  chart.ariaLabel = _("A histogram. Its tallest bar is %(bar)s", {
    bar: bars[counts.indexOf(tallest)].title,
  });
  const ticks = [low, (low + limit) / 2, limit].map((at) => make("span", "", twoFigures(at)));
  const zeros = values.length - parts.sum(counts);
  const notes = [
    _("Units in the tallest bar: %(tallest)s", { tallest }),
    ...(zeros ? [_("Units at exactly 0, which are left out: %(zeros)s", { zeros })] : []),
  ];
  return make(
    "section",
    "",
    make("h3", "", _("Its values")),
    chart,
    make("p", "ticks", ...ticks),
    ...notes.map((note) => make("p", "note", note)),
  );
}
