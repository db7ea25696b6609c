/** "Open in playground": takes the selected filter or pool there, with its real input. */

import { sizeOf } from "../../common/arrays.js";
import { find, setText } from "../../common/dom.js";
import { reasonFor } from "../../common/http.js";

/** @import {Api} from "../../common/api.js" */
/** @import {Shading} from "../shading.js" */
/** @import {Selection, Store} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

/** @typedef {{api: Api, wiring: Wiring, shading: Shading, store: Store}} Parts */

/**
 * @param {Parts} parts
 * @param {() => object | null} inputOf what the API was sent for the values now shown
 */
export function connectHandover(parts, inputOf) {
  const { wiring, store } = parts;
  const box = find("#handover", HTMLElement);
  const problem = find("p", HTMLElement, box);
  store.subscribe(({ selection }, before) => {
    if (selection === before.selection) return;
    const kind = selection && selection.level !== "layer" && wiring.layer(selection.layer).kind;
    box.hidden = kind !== "conv" && kind !== "pool";
    setText(problem, "");
  });
  find("button", HTMLElement, box).addEventListener("click", async () => {
    const [{ selection, presenting }, input] = [store.state, inputOf()];
    if (!selection || !input) return;
    try {
      const { linkToLayer } = await import("../../playground/learned.js");
      location.assign(await linkToLayer(await describe(parts, selection, input), presenting));
    } catch (error) {
      setText(problem, reasonFor(error));
    }
  });
}

/**
 * @param {Parts} parts
 * @param {Selection} selection
 * @param {object} input
 * @returns {Promise<import("../../playground/learned.js").Learned>}
 */
async function describe({ api, wiring, shading }, selection, input) {
  const layer = wiring.layer(selection.layer);
  const unit = wiring.indicesOf(selection);
  if (layer.kind === "conv")
    return { layer, unit, ...(await api.filterMaps(layer.name, unit[0], input)) };
  const source = wiring.layer(layer.sources[0]);
  const shape = source.shape.slice(1);
  const all = /** @type {Float32Array} */ (shading.values(source.name));
  const values = all.subarray(unit[0] * sizeOf(shape), (unit[0] + 1) * sizeOf(shape));
  return { layer, unit, inputs: { shape, values } };
}
