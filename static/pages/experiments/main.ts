/** The Experiments page: the pad, and one topic that works on what is drawn there. */

import "../../components/masthead.ts";
import { embedded, find } from "../../common/dom.ts";
import { LatestTask } from "../../common/tasks.ts";
import { keepFitted } from "../../components/fitting.ts";
import { Address, type View } from "../../components/input/address.ts";
import { bringIntoView, isFromLink } from "../../components/input/landing.ts";
import { connectNavigation } from "../../components/input/navigation.ts";
import { OutputPicture } from "../../components/input/output.ts";
import { type Config, InputPanel } from "../../components/input/panel.ts";
import { Reader } from "../../components/input/reader.ts";
import { Readout } from "../../components/input/readout.ts";
import { showSamples } from "../../components/input/samples.ts";
import { Sharing } from "../../components/sharing.ts";
import { engineFor } from "../../engine/engine.ts";
import type { Texts } from "../../state/fragment.ts";
import { isPresenting, setPresenting } from "../../state/switches.ts";
import * as breaking from "./break.ts";
import * as data from "./data/topic.ts";
import * as deeper from "./deeper.ts";
import * as move from "./move/topic.ts";
import * as train from "./train/topic.ts";
import type { Parts, Topic } from "./types.ts";
import * as why from "./why/topic.ts";

const TOPICS: Record<string, { start: (parts: Parts) => Promise<Topic> }> = {
  move,
  break: breaking,
  why,
  train,
  data,
  deeper,
};

const config: Config & { topic: string; opening: string } = embedded("config");
const engine = engineFor(config.model);
const inputPanel = new InputPanel(engine, config);
const readout = new Readout();
const looks = () => ({ present: isPresenting() && "1" });
connectNavigation(inputPanel, config.model, looks);

keepFitted(find(".topic", HTMLElement));

const task = new LatestTask();

const compute: Parts["compute"] = (job, delay) => {
  const run = () => job().then(() => inputPanel.recover());
  task.run(run, (error) => inputPanel.fail(error), delay);
};

async function start() {
  const [graph, samples] = await Promise.all([engine.graph(), engine.samples()]);
  const changed = (gesture: string | undefined) => address.record(gesture);
  inputPanel.askForDigits(graph.reads_digits);
  const topic = await TOPICS[config.topic].start({ engine, graph, inputPanel, changed, compute });
  showSamples(engine, samples, inputPanel);

  const view: View<Texts> = {
    state: () => ({ ...topic.fields(), ...looks() }),
    write: (texts) => texts,
    hasWork: !!topic.hasWork,
    read: (fields, usesWork) => {
      const presents = !!fields.choice("present", ["1"]);
      return () => {
        setPresenting(presents);
        topic.restore(fields, usesWork);
      };
    },
  };
  const opening = samples.filter(({ id }) => id === config.opening);
  const address = new Address(view, inputPanel, { ...config, samples: [...opening, ...samples] });
  const sharing = new Sharing();
  find("#share", HTMLElement).addEventListener("click", async () => {
    const { picture } = inputPanel.request.scene;
    sharing.open(await address.link(), !!picture?.isUpload);
  });
  find("#present", HTMLElement).addEventListener("click", () => {
    setPresenting(!isPresenting());
    address.record();
  });

  const output = graph.classes.length ? null : new OutputPicture(engine, graph);
  const reader = new Reader(
    engine,
    topic.ask ?? (async (input) => ({ prediction: await engine.predict(input) })),
    (result) => {
      const { prediction, padToInput } = result;
      readout.show(prediction, graph.classes);
      output?.show(result.input, topic.fields().step || undefined);
      inputPanel.showFrame(padToInput, graph.layers[0].shape);
      inputPanel.recover();
      topic.show({ ...result, isDrawing: inputPanel.isDrawing });
    },
    (error) => inputPanel.fail(error),
  );
  inputPanel.onChange = () => reader.read(inputPanel.request);
  await address.begin();
  if (!isFromLink() || !matchMedia("(width < 640px)").matches) return;
  await reader.finished();
  bringIntoView(find(".topic", HTMLElement));
}

inputPanel.startOrRetry(start);
