/** What the parts of the page are given. */

import type { ReadonlySignal } from "@preact/signals-core";
import type { Subject } from "../../components/input/page.ts";
import type { Config, InputPanel } from "../../components/input/panel.ts";
import type { Engine, Graph, Reading } from "../../engine/engine.ts";
import type { ActivationCache } from "./activations.ts";
import type { Folds } from "./folds.ts";
import type { Stage } from "./stage/stage.ts";
import type { Store } from "./store.ts";
import type { VisibleLayers } from "./visible-layers.ts";
import type { Wiring } from "./wiring.ts";

export interface Parts {
  engine: Engine;
  graph: Graph;
  limits: Config["limits"];
  wiring: Wiring;
  folds: Folds;
  store: Store;
  visibleLayers: VisibleLayers;
  activations: ActivationCache;
  stage: Stage;
  inputPanel: InputPanel;
  /** What is on show. It changes at every move of the pen, once `activations` has its values. */
  subject: ReadonlySignal<Subject<Reading> | null>;
  /** The class of what is on the pad, if the user's data says. */
  truth?: number;
}
