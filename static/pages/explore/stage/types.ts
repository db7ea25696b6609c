/** What the stage and its views share. */

import type { Engine } from "../../../engine/engine.ts";
import type { ActivationCache } from "../activations.ts";
import type { Folds } from "../folds.ts";
import type { Selection, Store } from "../store.ts";
import type { VisibleLayers } from "../visible-layers.ts";
import type { Unit, Wiring } from "../wiring.ts";

export interface StageParts {
  engine: Engine;
  wiring: Wiring;
  folds: Folds;
  store: Store;
  visibleLayers: VisibleLayers;
  activations: ActivationCache;
}

/** What is drawn over the maps. */
export interface Marks {
  /** The unit whose edges are drawn. */
  traced: Unit | null;
  /** Its receptive field. */
  field: Map<string, number[][]> | null;
  selection: Selection | null;
  hover: Selection | null;
  playing: boolean;
}
