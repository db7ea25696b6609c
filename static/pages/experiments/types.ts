import type { ReadonlySignal } from "@preact/signals-core";
import type { Subject } from "../../components/input/page.ts";
import type { InputPanel } from "../../components/input/panel.ts";
import type { Engine, Graph, Prediction } from "../../engine/engine.ts";
import type { Table } from "../../state/fields.ts";
import type { Store } from "../../state/store.ts";

export type Answer = { prediction: Prediction };

export interface Parts<State extends object = object, Fetched = Answer> {
  engine: Engine;
  graph: Graph;
  inputPanel: InputPanel;
  store: Store<State>;
  /** What is on the pad, once the network has read it. */
  subject: ReadonlySignal<Subject<Fetched> | null>;
  /** Runs the newest job, and shows its failure beside the pad. */
  compute: (job: () => Promise<void>, delay?: number) => void;
}

export interface Topic<State extends object = object, Fetched = Answer> {
  tableOf: (graph: Graph) => Table<State>;
  /** @returns the question to put to the network about the pad, unless a prediction is enough */
  start: (parts: Parts<State, Fetched>) => Promise<Ask<Fetched>> | Promise<void>;
}

export type Ask<Fetched> = (input: object) => Promise<Fetched>;
