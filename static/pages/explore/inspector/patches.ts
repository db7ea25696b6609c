/** The nine patches of the samples that excite a filter most. They do not depend on the drawing. */

import { html } from "lit";
import { clamp } from "../../../common/arrays.ts";
import { _, decimal } from "../../../common/text.ts";
import { type Box, marks } from "../../../components/marks.ts";
import { pictureOf } from "../../../components/paint.ts";
import { tile } from "../../../components/tile.ts";
import { styles } from "../../../components/view.ts";
import type { Patch } from "../../../engine/engine.ts";
import { placeOnGrid, shapeAsMaps } from "../../../engine/maps.ts";
import { fetched } from "../../../state/fetched.ts";
import type { Parts } from "../parts.ts";
import { isPairs } from "../visible-layers.ts";
import type { Wiring } from "../wiring.ts";
import type { Filter } from "./preferred.ts";

const SIDE = 70;
/** As a share of a patch's side. */
const MARK = 0.2;

/** @returns their view */
export function topPatches(parts: Parts, open: (layer: string, patch: Patch) => void) {
  const { engine, wiring } = parts;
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
      <span class="frame" ${styles({ "--rows": 1, "--columns": 1 })}>
        ${shape[1] ? tile(pictureOf({ shape, values: pixels.flat(2) }, wiring), SIDE) : null}
        ${marks(placeIn(wiring, layer, patch))}
      </span>
      <span>${decimal(value)}</span>
    </button>`;
  };
  return () => {
    const filter = filterOf(parts);
    if (!filter) return null;
    const { value: patches, problem } = answer.value;
    const isMarked = patches?.some((patch) => placeIn(wiring, filter[0], patch).length);
    const found = isMarked
      ? _("The strongest patches of the samples, ringed where it fired. Press one to open it.")
      : _("The strongest patches of the samples. Press one to open it.");
    const words = patches ? found : (problem ?? _("Searching the samples…"));
    return html`
      <h3>${_("What excites it most")}</h3>
      <div class="patches">${patches?.map((patch) => button(filter[0], patch))}</div>
      <p class="note">${words}</p>`;
  };
}

/**
 * Where its unit lies, as shares of the patch's sides. A small patch gets no mark, since all of it
 * is the place.
 */
function placeIn(wiring: Wiring, name: string, { unit, region }: Patch): Box[] {
  const layer = wiring.layer(name);
  const [, ...cell] = placeOnGrid(layer, wiring.unitAt(name, unit)?.at ?? 0);
  const [, ...cells] = shapeAsMaps(layer);
  const [, ...sides] = wiring.input.shape;
  const field = layer.receptive_field;
  const isSmall = field?.every((size, axis) => size <= sides[axis] / 2);
  if (!region || cell.length !== 2 || cells[0] * cells[1] === 1 || isSmall) return [];
  const start = (axis: number, first: number, last: number) => {
    const size = field?.[axis] ?? Infinity;
    let middle = ((cell[axis] + 0.5) * sides[axis]) / cells[axis];
    // The picture cuts off at most one end of a field that is smaller than it.
    if (size < sides[axis]) middle = first > 0 ? first + size / 2 : last + 1 - size / 2;
    return clamp((middle - first) / (last + 1 - first) - MARK / 2, 0, 1 - MARK);
  };
  const top = start(0, region.top, region.bottom);
  const left = start(1, region.left, region.right);
  return [{ top, left, height: MARK, width: MARK, kind: "fired" }];
}

/** The patches are those of the network as it was trained, going forwards. */
export function filterOf({ wiring, store }: Parts): Filter | null {
  const selection = store.get("selection");
  if (selection?.level !== "filter" || store.get("edits").length || store.get("backward"))
    return null;
  const { layer } = selection;
  return isPairs(wiring.layer(layer)) ? null : [layer, wiring.channelOf(selection)];
}
