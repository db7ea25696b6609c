/** In the Layer and Filter tabs of attention: where each head looks. */

import { html } from "lit";
import type { Tensor } from "../../../../common/arrays.ts";
import { _ } from "../../../../common/text.ts";
import { Heads } from "../../../../components/heads.ts";
import { pictureOf } from "../../../../components/paint.ts";
import { tokenName } from "../../captions.ts";
import type { Context, Section } from "../context.ts";

/** Choosing another query asks for nothing. */
let latest: { input: object; name: string; heads: Heads } | null = null;

export const attentionHeads: Section = async (context) => {
  const { layer, selection, input } = context;
  const { name } = layer;
  if (latest?.input !== input || latest.name !== name)
    latest = { input, name, heads: await fetchHeads(context) };
  const { heads } = latest;
  const [queries, keys] = layer.shape.slice(-2);
  return () => [blocks(context), heads.view(Math.floor(selection.at / keys) % queries)];
};

async function fetchHeads({ engine, wiring, store, layer, input }: Context) {
  const names = [wiring.input.name, layer.name];
  const { tensors } = await engine.activations(input, { layers: names.join() });
  const [picture, weights] = names.map((name) => tensors.get(name) as Tensor);
  const [keys] = layer.shape.slice(-1);
  const firstKey = layer.tokens?.at(-1)?.first ?? 0;
  return new Heads(pictureOf(picture, wiring), layer, weights.values, {
    nameOf: tokenName,
    chooseQuery: (query) =>
      store.select({ layer: layer.name, at: query * keys + firstKey }, "step"),
    chooseWeight: (at) => store.select({ layer: layer.name, at, level: "unit" }),
  });
}

/** A button for each attention layer. */
function blocks({ wiring, store, layer, selection }: Context) {
  const buttons = wiring.layers
    .filter(({ kind }) => kind === "attention")
    .map((other, index) => {
      const isAlike = other.shape.join() === layer.shape.join();
      const unit = isAlike ? { layer: other.name, at: selection.at } : wiring.middleOf(other);
      return html`<button class="button" title=${other.name} aria-pressed=${other === layer}
        @click=${() => store.select(unit, "step")}>${index}</button>`;
    });
  return html`<div class="blocks">${_("Block")}${buttons}</div>`;
}
