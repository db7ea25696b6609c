/** "Open in playground": takes the selected filter or pool there, with its real input. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { location } from "../../../common/host.ts";
import { _ } from "../../../common/text.ts";
import { requireNoFrame } from "../../../engine/frame.ts";
import type { Learned } from "../../../engine/playground/handover.ts";
import { fitsWhole, linkToLayer, patchOf } from "../../../engine/playground/handover.ts";
import { kindOf } from "../kinds/kinds.ts";
import type { Parts } from "../parts.ts";
import type { Selection } from "../store.ts";

/** It is shown until the selection moves. */
const failure = signal<{ selection: Selection; words: string } | null>(null);

export function handover(parts: Parts) {
  const selection = parts.store.get("selection");
  if (!selection || selection.level === "layer" || !parts.wiring.layer(selection.layer).window)
    return null;
  return html`
    <button type="button" class="button"
      @click=${() => open(parts, selection)}>${_("Open in playground")}</button>
    <p role="alert">${failure.value?.selection === selection ? failure.value.words : ""}</p>`;
}

async function open(parts: Parts, selection: Selection) {
  const input = parts.subject.value?.input;
  if (!input) return;
  try {
    requireNoFrame(input);
    const url = new URL(find("#to-playground", HTMLAnchorElement).href);
    const learned = await describe(parts, selection, input);
    url.hash = await linkToLayer(learned, parts.store.state.presenting);
    location.assign(url);
  } catch (error) {
    failure.value = { selection, words: reasonFor(error) };
  }
}

/**
 * Where the whole input is too much for the playground, or is padded unevenly, the unit's own patch
 * goes in its place.
 */
async function describe(
  { engine, wiring, activations }: Parts,
  selection: Selection,
  input: object,
): Promise<Learned> {
  const layer = wiring.layer(selection.layer);
  const unit = wiring.indicesOf(selection);
  const source = wiring.layer(layer.sources[0]);
  const isConv = kindOf(layer).hasKernels;
  const shape = [...(isConv ? [layer.weight_shape?.[1] ?? 1] : []), ...source.shape.slice(1)];
  if (!fitsWhole(layer, shape))
    return patchOf(layer, unit[0], await engine.working(layer.name, unit, input));
  if (isConv) return { layer, unit, ...(await engine.filterMaps(layer.name, unit[0], input)) };
  return { layer, unit, inputs: { shape, values: await activations.map(source, unit[0], input) } };
}
