/** "Open in playground": takes the selected filter or pool there, with its real input. */

import { find, setText } from "../../common/dom.js";
import { reasonFor } from "../../common/errors.js";
import { lazily } from "../../common/lazy.js";
import { kindOf } from "../kinds/kinds.js";

/** @import {Engine} from "../../engine/engine.js" */
/** @import {Shading} from "../shading.js" */
/** @import {Selection, Store} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

/** @typedef {{engine: Engine, wiring: Wiring, shading: Shading, store: Store}} Parts */

const learned = lazily(() => import("../../playground/learned.js"));

/**
 * @param {Parts} parts
 * @param {() => object | null} inputOf what the API was sent for the values now shown
 */
export function connectHandover(parts, inputOf) {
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
      const { linkToLayer } = await learned();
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
 * @param {Parts} parts
 * @param {Selection} selection
 * @param {object} input
 * @returns {Promise<import("../../playground/learned.js").Learned>}
 */
async function describe({ engine, wiring, shading }, selection, input) {
  const { fitsWhole, patchOf } = await learned();
  const layer = wiring.layer(selection.layer);
  const unit = wiring.indicesOf(selection);
  const source = wiring.layer(layer.sources[0]);
  const isConv = kindOf(layer).hasKernels;
  const shape = [...(isConv ? [layer.weight_shape?.[1] ?? 1] : []), ...source.shape.slice(1)];
  if (!fitsWhole(layer, shape))
    return patchOf(layer, unit[0], await engine.working(layer.name, unit, input));
  if (isConv) return { layer, unit, ...(await engine.filterMaps(layer.name, unit[0], input)) };
  return { layer, unit, inputs: { shape, values: await shading.map(source, unit[0], input) } };
}
