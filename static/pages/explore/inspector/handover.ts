/** "Open in playground": takes the selected filter or pool there, with its real input. */

import { find, setText } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import type { Engine } from "../../../engine/engine.ts";
import type { Learned } from "../../../engine/playground/handover.ts";
import { fitsWhole, linkToLayer, patchOf } from "../../../engine/playground/handover.ts";
import type { ActivationCache } from "../activations.ts";
import { kindOf } from "../kinds/kinds.ts";
import type { Selection, Store } from "../store.ts";
import type { Wiring } from "../wiring.ts";

export type Parts = { engine: Engine; wiring: Wiring; activations: ActivationCache; store: Store };

/** @param inputOf what the API was sent for the values now shown */
export function connectHandover(parts: Parts, inputOf: () => object | null) {
  const { wiring, store } = parts;
  const box = find("#handover", HTMLElement);
  const problem = find("p", HTMLElement, box);
  const update = () => {
    const { selection } = store.state;
    box.hidden = !selection || selection.level === "layer" || !wiring.layer(selection.layer).window;
    setText(problem, "");
  };
  store.catchUp(({ selection }, before) => selection === before.selection || update());
  find("button", HTMLElement, box).addEventListener("click", async () => {
    const [{ selection, presenting }, input] = [store.state, inputOf()];
    if (!selection || !input) return;
    try {
      const url = new URL(find("#to-playground", HTMLAnchorElement).href);
      url.hash = await linkToLayer(await describe(parts, selection, input), presenting);
      location.assign(url);
    } catch (error) {
      setText(problem, reasonFor(error));
    }
  });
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
