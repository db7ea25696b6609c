/** The 3D view's one legend. It has numbers only for one layer at a time, since the scales differ. */

import { html } from "lit";
import { signedScale } from "../../../common/palette.ts";
import { _, twoFigures } from "../../../common/text.ts";
import { beyond } from "../../../components/legend.ts";
import { styles } from "../../../components/view.ts";
import type { StageParts } from "../stage/types.ts";
import type { VisibleLayer } from "../visible-layers.ts";

const sharing = () => ({
  map: _("Each map has its own scale"),
  layer: _("Each layer has its own scale"),
  network: _("One scale, except for the input and the probabilities"),
});

/**
 * @param layer the one that is pointed at, selected or in focus
 * @param channel its map that is pointed at or selected
 */
export function legendOf(parts: StageParts, layer?: VisibleLayer, channel = 0) {
  const { activations, store, wiring } = parts;
  const { derived } = activations;
  const note = sharing()[store.state.scale];
  if (!layer) {
    const [above, below] = derived?.key ?? [_("a match"), _("the opposite")];
    const scale = derived?.scale(wiring.input, true) ?? signedScale(true);
    return bar(note, below, scale.gradient(), above);
  }
  const shown = activations.of(layer);
  const scale = shown.scale(layer, true);
  const limits = shown.limits(layer);
  const map = limits.length > 1 ? Math.max(0, layer.channels.indexOf(channel)) : 0;
  const name = layer.fold?.id ?? layer.name;
  const title = html`<b translate="no">${name}</b>
    ${limits.length > 1 ? _("map %(index)s", { index: layer.channels[map] }) : ""}`;
  const limit = limits[map];
  const { under, over } = beyond({ scale, limit, range: shown.range(layer) });
  const low = (under ? "≤" : "") + twoFigures(scale.signed ? -limit : 0);
  return bar(title, low, scale.gradient(), twoFigures(limit) + (over ? "+" : ""));
}

const bar = (title: unknown, low: string, gradient: string, high: string) => html`
  <span class="title">${title}</span>
  <span class="ends">
    <span class="low">${low}</span>
    <i ${styles({ "background-image": gradient })}></i>
    <span class="high">${high}</span>
  </span>`;
