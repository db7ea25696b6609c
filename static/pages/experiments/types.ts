/** What the page and its topics expect of each other. */

import type { InputPanel } from "../../components/input/panel.ts";
import type { Engine, Graph, Prediction } from "../../engine/engine.ts";
import type { Fields, Texts } from "../../state/fragment.ts";

export interface Parts {
  engine: Engine;
  graph: Graph;
  inputPanel: InputPanel;
  /**
   * Runs the newest job, and
   * shows its failure beside the pad.
   */
  compute: (job: () => Promise<void>, delay?: number) => void;
  /** To be called when the user has changed a setting. */
  changed: (gesture?: string) => void;
}

/**
 * `input` is what to send to the API for the drawing, and `isDrawing` that the pen is still down.
 */
export type Subject = { input: object; prediction: Prediction; isDrawing: boolean };

export interface Topic {
  /** Its settings, for a link. */
  fields: () => Texts;
  /** Takes its settings from a link. */
  restore: (fields: Fields, usesWork: boolean) => void;
  /** Whether any of its settings are saved. */
  hasWork?: boolean;
  show: (subject: Subject) => void;
  /** In place of a prediction. */
  ask?: (input: object) => Promise<{ prediction: Prediction }>;
}
