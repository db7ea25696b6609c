/** In the Layer tab: what a layer costs, what it sees, and how its values are spread. */

import { html } from "lit";
import { sizeOf } from "../../../../common/arrays.ts";
import { _, counted, dimensions, share, twoFigures } from "../../../../common/text.ts";
import { note } from "../../../../components/notice.ts";
import { styles } from "../../../../components/view.ts";
import type { Histogram, Layer } from "../../../../engine/engine.ts";
import { captionOf } from "../../captions.ts";
import { kindOf } from "../../kinds/kinds.ts";
import type { Context, Section } from "../context.ts";
import { facts, sentence } from "../pieces.ts";

export const layerSummary: Section = async (context) => {
  const { engine, wiring, layer, input } = context;
  const spread = await engine.histogram(layer.name, input);
  const count = sizeOf(layer.shape);
  const [, ...seen] = wiring.fieldOf(wiring.middleOf(layer)).get(wiring.input.name) ?? [];
  const field = layer.receptive_field ?? seen.map((along) => Math.max(...along) - along[0] + 1);
  return () => [
    sentence(captionOf(layer)),
    facts([
      [_("Shape"), dimensions(layer.shape)],
      [_("Units"), counted(count)],
      [_("Parameters"), counted(layer.parameters)],
      [_("A dense layer this size"), layer.dense_parameters && counted(layer.dense_parameters)],
      [_("Receptive field"), field.length && _("%(size)s pixels", { size: dimensions(field) })],
      [_("Active (above 0)"), _("%(share)s of units", { share: share(spread.positive / count) })],
    ]),
    saving(layer),
    histogram(context, spread),
  ];
};

function saving(layer: Layer) {
  const times = Math.round((layer.dense_parameters ?? 0) / layer.parameters);
  if (!kindOf(layer).hasKernels || !layer.parameters || times < 2) return null;
  const words = _(
    "A dense layer with the same inputs and outputs would need %(times)s times as many parameters: here each unit reads only a patch, and a whole map shares one filter.",
    { times },
  );
  return note(words);
}

function histogram({ activations, layer }: Context, { low, high, counts, zeros }: Histogram) {
  const width = (high - low) / counts.length;
  const tallest = Math.max(...counts);
  const titleOf = (i: number) => {
    const [from, to] = [i, i + 1].map((edge) => twoFigures(low + edge * width));
    return _("%(from)s to %(to)s: %(count)s", { from, to, count: counts[i] });
  };
  const bars = counts.map((count, i) => {
    const height = `${(100 * count) / (tallest || 1)}%`;
    const background = activations.scale(layer).colour((low + (i + 0.5) * width) / high);
    return html`<i class=${count ? "" : "empty"} title=${titleOf(i)}
      ${styles({ height, background })}></i>`;
  });
  const bar = titleOf(counts.indexOf(tallest));
  const ticks = [low, (low + high) / 2, high].map((at) => html`<span>${twoFigures(at)}</span>`);
  return html`<section>
    <h3>${_("Its values")}</h3>
    <div class="histogram" role="img"
      aria-label=${_("A histogram. Its tallest bar is %(bar)s", { bar })}>${bars}</div>
    <p class="ticks">${ticks}</p>
    ${note(_("Units in the tallest bar: %(tallest)s", { tallest }))}
    ${zeros ? note(_("Units at exactly 0, which are left out: %(zeros)s", { zeros })) : null}
  </section>`;
}
