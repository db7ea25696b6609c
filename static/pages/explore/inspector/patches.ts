/** The nine patches of the samples that excite a filter most. They do not depend on the drawing. */

import { html } from "lit";
import { _, decimal } from "../../../common/text.ts";
import { pictureOf } from "../../../components/paint.ts";
import { tile } from "../../../components/tile.ts";
import type { Patch } from "../../../engine/engine.ts";
import { fetched } from "../../../state/fetched.ts";
import type { Parts } from "../parts.ts";
import { isPairs } from "../visible-layers.ts";
import { type Filter, Preferred } from "./preferred.ts";

const SIDE = 70;

/** @returns their view */
export function topPatches(parts: Parts, open: (layer: string, patch: Patch) => void) {
  const { engine, wiring } = parts;
  const preferred = new Preferred(engine, () => filterOf(parts));
  // The first search takes a while, and a request for each filter would use up every connection.
  const answer = fetched(
    () => filterOf(parts),
    (filter) => engine.patches(...filter, SIDE),
    { isCostly: true },
  );
  const button = (layer: string, patch: Patch) => {
    const { pixels, label, value } = patch;
    const shape = [pixels.length, pixels[0].length, pixels[0][0]?.length];
    return html`<button title=${_("Sample %(label)s", { label })} @click=${() => open(layer, patch)}>
      ${shape[1] ? tile(pictureOf({ shape, values: pixels.flat(2) }, wiring), SIDE) : null}
      <span>${decimal(value)}</span>
    </button>`;
  };
  return () => {
    const filter = filterOf(parts);
    if (!filter) return null;
    const { value: patches, problem } = answer.value;
    const words = patches
      ? _("The strongest patches of the samples. Press one to open it.")
      : (problem ?? _("Searching the samples…"));
    return html`
      <h3>${_("What excites it most")}</h3>
      ${preferred.view()}
      <div class="patches">${patches?.map((patch) => button(filter[0], patch))}</div>
      <p class="note">${words}</p>`;
  };
}

/** The patches are those of the network as it was trained, going forwards. */
function filterOf({ wiring, store }: Parts): Filter | null {
  const selection = store.get("selection");
  if (selection?.level !== "filter" || store.get("edits").length || store.get("backward"))
    return null;
  const { layer } = selection;
  return isPairs(wiring.layer(layer)) ? null : [layer, wiring.channelOf(selection)];
}
