/** Moving the selection through units, maps and layers. */

import { sizeOf } from "../../common/arrays.ts";
import { offGrid, placeOnGrid, queriesOf, shapeAsMaps } from "../../engine/maps.ts";
import { isMaps } from "../../engine/reads.ts";
import type { Parts } from "./parts.ts";

export class Moves {
  #parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The nearest layer before (-1) or after (1) the selection's that is not folded away or hidden. */
  neighbour(direction: number) {
    const { folds, store } = this.#parts;
    const { selection, hidden, open } = store.state;
    const layers = folds.unfolded(open).filter((one) => !folds.isOutOfSight(one, store.state));
    if (direction < 0) layers.reverse();
    const own = layers.findIndex(({ name }) => name === selection?.layer);
    const isReachable = (name: string) => !hidden.includes(name) || folds.minor.includes(name);
    return layers.slice(own + 1).find(({ name }) => isReachable(name));
  }

  toLayer(direction: number) {
    const { wiring, store, stage } = this.#parts;
    const { selection } = store.state;
    const layer = this.neighbour(direction);
    if (!selection || !layer) return;
    // A unit is followed to the same place. Otherwise no place has been chosen yet.
    const isPlaced = selection.level !== "layer";
    store.select(isPlaced ? wiring.counterpart(selection, layer) : stage.activeUnit(layer), "step");
  }

  /** Stops at the edge. The axes are those of its maps, and a layer without maps has one. */
  along(axis: number, steps: number) {
    const { wiring, store } = this.#parts;
    const { selection } = store.state;
    if (!selection || !steps) return;
    const layer = wiring.layer(selection.layer);
    const { name, shape } = layer;
    const level = axis ? "unit" : selection.level === "layer" ? "filter" : selection.level;
    if (!isMaps(layer) && !layer.tokens) {
      const at = selection.at + steps;
      if (at >= 0 && at < sizeOf(shape)) store.select({ layer: name, at, level }, "step");
      return;
    }
    // From a class token, a move goes to the first patch.
    const [channel, row = 0, column = 0] = placeOnGrid(layer, selection.at);
    const place = [channel, row, column];
    place[axis] += axis ? steps : steps * queriesOf(layer);
    if (place[axis] >= 0 && place[axis] < shapeAsMaps(layer)[axis])
      store.select({ layer: name, at: offGrid(layer, place), level }, "step");
  }

  /**
   * What an arrow key does. It moves among things of the selection's own level.
   * @param isCoarse whether it moves by layers and maps whatever the level
   */
  arrow([down, right]: number[], isCoarse: boolean) {
    const { wiring, store, stage } = this.#parts;
    const { selection } = store.state;
    if (!selection) return store.select({ ...stage.describedLayer, level: "unit" });
    if (isCoarse || selection.level !== "unit")
      return right ? this.toLayer(right) : this.along(0, down);
    const layer = wiring.layer(selection.layer);
    if (isMaps(layer) || layer.tokens) return this.along(right ? 2 : 1, right + down);
    // A list is drawn wrapped into rows, and the keys follow what is drawn.
    this.along(0, right + down * stage.columnsOf(selection.layer));
  }
}
