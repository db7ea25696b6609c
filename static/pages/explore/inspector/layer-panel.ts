/** A whole layer in figures: what it costs, what it sees, and how its values are spread. */

import { sizeOf } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { _, counted, dimensions, share, twoFigures } from "../../../common/text.ts";
import type { Histogram } from "../../../engine/engine.ts";
import { captionOf } from "../captions.ts";
import type { Content, Context } from "./parts.ts";
import * as parts from "./parts.ts";

export function layerPanel(context: Context, spread: Histogram): Content[] {
  const { wiring, layer } = context;
  const count = sizeOf(layer.shape);
  const [, ...seen] = wiring.fieldOf(wiring.middleOf(layer)).get(wiring.input.name) ?? [];
  const field = layer.receptive_field ?? seen.map((along) => Math.max(...along) - along[0] + 1);
  const facts = [
    [_("Shape"), dimensions(layer.shape)],
    [_("Units"), counted(count)],
    [_("Parameters"), counted(layer.parameters)],
    [_("A dense layer this size"), layer.dense_parameters && counted(layer.dense_parameters)],
    [_("Receptive field"), field.length && _("%(size)s pixels", { size: dimensions(field) })],
    [_("Active (above 0)"), _("%(share)s of units", { share: share(spread.positive / count) })],
  ].flatMap(([name, value]) =>
    value ? [make("dt", "", `${name}`), make("dd", "", `${value}`)] : [],
  );
  return [
    parts.sentence(captionOf(layer)),
    make("dl", "facts", ...facts),
    ...saving(context),
    histogram(context, spread),
  ];
}

function saving({ kind, layer: { parameters, dense_parameters: dense = 0 } }: Context): Content[] {
  const times = Math.round(dense / parameters);
  if (!kind.hasKernels || !parameters || times < 2) return [];
  const words = _(
    "A dense layer with the same inputs and outputs would need %(times)s times as many parameters: here each unit reads only a patch, and a whole map shares one filter.",
    { times },
  );
  return [make("p", "note", words)];
}

function histogram(context: Context, { low, high: limit, counts, zeros }: Histogram) {
  const { scale } = parts.shadeOf(context, context.layer.name);
  const width = (limit - low) / counts.length;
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
