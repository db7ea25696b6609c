/** The Experiments page: the pad, and one topic that works on what is drawn there. */

import "../../components/masthead.ts";
import { signal } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { location } from "../../common/host.ts";
import { LatestTask } from "../../common/tasks.ts";
import { keepFitted } from "../../components/fitting.ts";
import { connectNavigation } from "../../components/input/navigation.ts";
import { OutputPicture } from "../../components/input/output.ts";
import { PadPage, type Subject } from "../../components/input/page.ts";
import { Readout } from "../../components/input/readout.ts";
import { PRESENTING, readState, type Table } from "../../state/fields.ts";
import { fieldsOf } from "../../state/fragment.ts";
import { Store } from "../../state/store.ts";
import { isPresenting } from "../../state/switches.ts";
import * as breaking from "./break.ts";
import * as data from "./data/topic.ts";
import * as deeper from "./deeper.ts";
import * as move from "./move/topic.ts";
import * as train from "./train/topic.ts";
import type { Answer, Parts, Topic } from "./types.ts";
import * as why from "./why/topic.ts";

/** A topic adds its own fields. One of them may be the `step` of training that is shown. */
type State = { presenting: boolean; step?: number };

const TOPICS: Record<string, Topic<any, any>> = { move, break: breaking, why, train, data, deeper };

const page = new PadPage<{ topic: string; opening: string }>();
const { config, engine, inputPanel } = page;
const topic = TOPICS[config.topic];
const readout = new Readout();
connectNavigation(inputPanel, config.model, () => PRESENTING.write(isPresenting()));
keepFitted(find(".topic", HTMLElement));

const task = new LatestTask();
const compute: Parts["compute"] = (job, delay) => {
  const run = () => job().then(() => inputPanel.recover());
  task.run(run, (error) => inputPanel.fail(error), delay);
};

page.start(async (graph, samples) => {
  inputPanel.askForDigits(graph.reads_digits);
  const table: Table<State> = { ...topic.tableOf(graph), presenting: PRESENTING };
  // The topic starts in the link's state, so that it asks for nothing that it would have to drop.
  const store = new Store(await readState(table, fieldsOf(location.hash.slice(1))));
  const subject = signal<Subject<Answer> | null>(null);
  const ask = await topic.start({ engine, graph, inputPanel, store, subject, compute });
  const output = graph.classes.length ? null : new OutputPicture(engine, graph);
  page.read<Answer>(
    graph,
    ask || (async (input) => ({ prediction: await engine.predict(input) })),
    (latest) => {
      readout.show(latest.prediction, graph.classes);
      output?.show(latest.input, store.state.step);
      subject.value = latest;
    },
  );
  const opening = samples.filter(({ id }) => id === config.opening);
  await page.connect({ store, table }, [...opening, ...samples]).begin();
});
