/** Moving the selection through units, maps and layers. */

import { sizeOf } from "../../common/arrays.ts";
import { offGrid, placeOnGrid, queriesOf, shapeAsMaps } from "../../engine/maps.ts";
import { isMaps } from "../../engine/reads.ts";
import type { Folds } from "./folds.ts";
import type { Stage } from "./stage/stage.ts";
import type { Store } from "./store.ts";
import type { Wiring } from "./wiring.ts";

export class Moves {
  #store;
  #wiring;
  #folds;
  #stage;

  constructor(store: Store, wiring: Wiring, folds: Folds, stage: Stage) {
    this.#folds = folds;
    this.#store = store;
    this.#wiring = wiring;
    this.#stage = stage;
  }

  /**
   * The nearest layer before (-1) or after (1) the selection's that is not folded away, or hidden by the user.
   */
  neighbour(direction: number) {
    const { state } = this.#store;
    const { selection, hidden, open } = state;
    const layers = this.#folds
      .unfolded(open)
      .filter((one) => !this.#folds.isOutOfSight(one, state));
    if (direction < 0) layers.reverse();
    const own = layers.findIndex(({ name }) => name === selection?.layer);
    return layers
      .slice(own + 1)
      .find(({ name }) => !hidden.includes(name) || this.#folds.minor.includes(name));
  }

  toLayer(direction: number) {
    const { selection } = this.#store.state;
    const layer = this.neighbour(direction);
    if (!selection || !layer) return;
    // A unit is followed to the same place. Otherwise no place has been chosen yet.
    const isPlaced = selection.level !== "layer";
    const unit = isPlaced
      ? this.#wiring.counterpart(selection, layer)
      : this.#stage.activeUnit(layer);
    this.#store.select(unit, "step");
  }

  /** Stops at the edge. The axes are those of its maps, and a layer without maps has one. */
  along(axis: number, steps: number) {
    const { selection } = this.#store.state;
    if (!selection || !steps) return;
    const layer = this.#wiring.layer(selection.layer);
    const { name, shape } = layer;
    const level = axis ? "unit" : selection.level === "layer" ? "filter" : selection.level;
    if (!isMaps(layer) && !layer.tokens) {
      const at = selection.at + steps;
      if (at >= 0 && at < sizeOf(shape)) this.#store.select({ layer: name, at, level }, "step");
      return;
    }
    // From a class token, a move goes to the first patch.
    const [channel, row = 0, column = 0] = placeOnGrid(layer, selection.at);
    const place = [channel, row, column];
    place[axis] += axis ? steps : steps * queriesOf(layer);
    if (place[axis] >= 0 && place[axis] < shapeAsMaps(layer)[axis])
      this.#store.select({ layer: name, at: offGrid(layer, place), level }, "step");
  }

  /**
   * What an arrow key does. It moves among things of the selection's own level.
   * @param isCoarse whether it moves by layers and maps whatever the level
   */
  arrow(right: number, down: number, isCoarse: boolean) {
    const { selection } = this.#store.state;
    if (!selection) return this.#store.select({ ...this.#stage.describedLayer, level: "unit" });
    if (isCoarse || selection.level !== "unit")
      return right ? this.toLayer(right) : this.along(0, down);
    const layer = this.#wiring.layer(selection.layer);
    if (isMaps(layer) || layer.tokens) return this.along(right ? 2 : 1, right + down);
    // A list is drawn wrapped into rows, and the keys follow what is drawn.
    this.along(0, right + down * this.#stage.columnsOf(selection.layer));
  }
}
