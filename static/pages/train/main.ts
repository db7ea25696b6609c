/** The Train page: wires the workbench to its views, the pad and the address. */

import "../../components/masthead.ts";
import type { Tensor } from "../../common/arrays.ts";
import { embedded, find, make } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import { keepFitted } from "../../components/fitting.ts";
import { Address, type View } from "../../components/input/address.ts";
import { connectNavigation } from "../../components/input/navigation.ts";
import { type Config, InputPanel } from "../../components/input/panel.ts";
import { Reader } from "../../components/input/reader.ts";
import { showSamples } from "../../components/input/samples.ts";
import { Sharing } from "../../components/sharing.ts";
import { engineFor } from "../../engine/engine.ts";
import type { Fitted } from "../../engine/pictures/fit.ts";
import { CLASSICS } from "../../engine/training/experiments.ts";
import { DIGITS } from "../../engine/training/running.ts";
import { differences } from "../../engine/training/settings.ts";
import { isOver, type Settings } from "../../engine/training/train.ts";
import { Workbench } from "../../engine/training/workbench.ts";
import { isPresenting, setPresenting } from "../../state/switches.ts";
import { Autosave } from "./autosave.ts";
import { Classes } from "./classes.ts";
import { connectDownloads } from "./downloads.ts";
import { Form } from "./form.ts";
import { readSettings, settingFields } from "./link.ts";
import { Messages } from "./messages.ts";
import { Runs } from "./runs.ts";
import { RunView } from "./view.ts";

/** Every network here takes what this model takes, so its engine fits the pad. */
const config: Config = embedded("config");
const engine = engineFor(config.model);
const inputPanel = new InputPanel(engine, config);
const bench = new Workbench();
const messages = new Messages(bench);
const autosave = new Autosave(bench, (words) => messages.say(words));
connectNavigation(inputPanel, config.model, () => ({}));
keepFitted(find(".topic", HTMLElement));

let drawing: Fitted | null = null;

/**
 * The link's settings win. If they are those of the saved run, as after a reload, that run goes on.
 */
function linkedView(): View<{ settings: Settings; classic?: string; present: false | string }> {
  let isFirst = true;
  return {
    hasWork: bench.work.entries.length > 0,
    state: () => ({
      settings: bench.work.settings,
      classic: bench.entry?.classic,
      present: isPresenting() && "1",
    }),
    write: async ({ settings, ...rest }) => ({ ...(await settingFields(settings)), ...rest }),
    async read(fields) {
      const [presents, classic] = [
        !!fields.choice("present", ["1"]),
        fields.choice("classic", Object.keys(CLASSICS)),
      ];
      const settings = await readSettings(fields);
      return () => {
        setPresenting(presents);
        if (isFirst) bench.load(bench.work);
        isFirst = false;
        if (classic) {
          const seed = settings?.seed ?? 0;
          if (classic !== bench.entry?.classic || seed !== bench.work.settings.seed)
            track(bench.setUp(classic, seed).catch((error) => messages.say(reasonFor(error))));
          return;
        }
        if (!settings || !differences(settings, bench.work.settings).length) return;
        // The length may be the only change, as after Back, and would then cut the run short.
        const same = bench.work.entries.findLast(({ run }) =>
          String(differences(run.settings, settings)).match(/^(length)?$/),
        );
        if (same) bench.choose(same);
        else bench.configure(settings);
      };
    },
  };
}

async function start() {
  const [graph, samples] = await Promise.all([engine.graph(), engine.samples(), autosave.restored]);
  connectDownloads(bench, messages, config.limits);
  showSamples(engine, samples, inputPanel);
  const address = new Address(linkedView(), inputPanel, { ...config, samples });
  const [{ name, shape }] = graph.layers;
  const reader = new Reader(
    engine,
    (input) => engine.activations(input, { layers: name }),
    ({ prediction: { placement }, padToInput, tensors }) => {
      drawing = { ...(tensors.get(name) as Tensor), placement };
      inputPanel.showFrame(padToInput, shape);
      inputPanel.recover();
      view.showInput(drawing);
    },
    (error) => inputPanel.fail(error),
  );
  const configure = (change: Partial<Settings>) => {
    messages.say("");
    bench.configure(change);
    address.record();
  };
  const form = new Form(bench.work.settings, configure, (words) => messages.say(words));
  const view = new RunView(bench, engine, inputPanel);
  const classes = new Classes(bench, messages, () =>
    reader.finished().then(() => (drawing?.placement ? drawing : null)),
  );
  const views = [view, classes, new Runs(bench, messages)];
  let linked = "";
  bench.onChange = (isWorthSaving) => {
    const { settings, classes: own } = bench.work;
    form.show(settings, (settings.data === "own" ? own : DIGITS).length);
    inputPanel.askForDigits(settings.data === "digits");
    for (const one of views) one.show();
    if (isWorthSaving) autosave.save();
    // The settings also change as a classic moves on, or another run is chosen.
    const [before, now] = [linked, JSON.stringify([settings, bench.entry?.classic])];
    linked = now;
    if (before && now !== before) queueMicrotask(() => address.record("play"));
  };

  const on = (button: Element, press: () => unknown) =>
    button.addEventListener("click", () => {
      messages.expire();
      if (button.ariaDisabled !== "true") press();
    });
  on(find("#start", HTMLElement), () => (bench.isRunning ? bench.pause() : bench.start()));
  on(find("#step", HTMLElement), () => bench.step());
  on(find("#reset", HTMLElement), () => bench.reset());
  for (const [id, { title }] of Object.entries(CLASSICS)) {
    const button = make("button", "button", title);
    button.dataset.classic = id;
    on(find("#classics", HTMLElement).appendChild(button), () =>
      messages.attempt(async () => {
        await bench.setUp(id, bench.work.settings.seed);
        if (bench.entry && !isOver(bench.entry.run)) bench.start();
      }),
    );
  }
  const sharing = new Sharing();
  find("#share", HTMLElement).addEventListener("click", async () =>
    sharing.open(await address.link(), !!inputPanel.request.scene.picture?.isUpload),
  );
  find("#present", HTMLElement).addEventListener("click", () => {
    setPresenting(!isPresenting());
    address.record();
  });
  inputPanel.onChange = () => reader.read(inputPanel.request);
  await address.begin();
}

inputPanel.startOrRetry(start);
