/** What the parts of the page are given. */

import type { ReadonlySignal } from "@preact/signals-core";
import type { Config } from "../../components/input/config.ts";
import type { Subject } from "../../components/input/page.ts";
import type { InputPanel } from "../../components/input/panel.ts";
import type { Graph, Reading } from "../../engine/engine.ts";
import type { Stage } from "./stage/stage.ts";
import type { StageParts } from "./stage/types.ts";

export interface Parts extends StageParts {
  graph: Graph;
  limits: Config["limits"];
  stage: Stage;
  inputPanel: InputPanel;
  /** What is on show. It changes at every move of the pen, once `activations` has its values. */
  subject: ReadonlySignal<Subject<Reading> | null>;
  /** The class of what is on the pad, if the user's data says. */
  truth?: number;
}
