/** The Train page: wires the workbench to its views, the pad and the address. */

import "../../components/masthead.ts";
import { computed, effect } from "@preact/signals-core";
import type { Tensor } from "../../common/arrays.ts";
import { embedded, find } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { history, location } from "../../common/host.ts";
import { track } from "../../common/tasks.ts";
import { keepFitted } from "../../components/fitting.ts";
import { connectNavigation } from "../../components/input/navigation.ts";
import { PadPage } from "../../components/input/page.ts";
import { mount } from "../../components/view.ts";
import { engineFor, engines } from "../../engine/engine.ts";
import { fashionSamples } from "../../engine/fashion.ts";
import { differences, type Settings } from "../../engine/training/settings.ts";
import { Workbench } from "../../engine/training/workbench.ts";
import { Store, watch } from "../../state/store.ts";
import { Autosave } from "./autosave.ts";
import { Classes } from "./classes.ts";
import { connectDownloads, openInExplore } from "./downloads.ts";
import { type State, TABLE } from "./fields.ts";
import { dataChoice, mountForm } from "./form.ts";
import { Messages } from "./messages.ts";
import { mountPanels } from "./panels.ts";
import { Photos } from "./photos/photos.ts";
import { runList } from "./runs.ts";
import { followData, padEngine } from "./samples.ts";
import { standing, starting } from "./transport.ts";

// This short address is meant to be typed, and so may lack its version.
const completeAddress = () =>
  location.hash === "#data=photos" && history.replaceState(null, "", `${location.href}&v=1`);
completeAddress();
addEventListener("popstate", completeAddress);

const bench = new Workbench();
// Every network here takes what this page's model takes, so its engine fits the pad.
const { model, limits } = embedded("config");
engines.set(model, padEngine(engineFor(model), bench, limits));
const page = new PadPage();
const { engine, inputPanel } = page;
const messages = new Messages(bench);
const autosave = new Autosave(bench, (words) => messages.say(words));
const photos = new Photos(bench, messages);
connectNavigation(inputPanel, model, () => ({}));
keepFitted(find(".training", HTMLElement));
mount(find("main", HTMLElement), () => messages.view());

/** What the workbench puts in the link. */
const linked = () =>
  photos.isShown.value
    ? { photos: true, settings: null, experiment: null }
    : { photos: false, settings: bench.work.settings, experiment: bench.entry?.classic ?? null };

/** The link's settings win. If they are those of the saved run, as after a reload, that run goes on. */
function open({ settings, experiment }: State) {
  if (experiment) {
    const seed = settings?.seed ?? 0;
    if (experiment !== bench.entry?.classic || seed !== bench.work.settings.seed)
      track(bench.setUp(experiment, seed).catch((error) => messages.say(reasonFor(error))));
  } else if (settings && differences(settings, bench.work.settings).length) {
    // The length may be the only change, as after Back, and would then cut the run short.
    const same = bench.work.entries.findLast(({ run }) =>
      differences(run.settings, settings).every((key) => key === "length"),
    );
    if (same) bench.choose(same);
    else bench.configure(settings);
  }
}

page.start(async (graph, samples) => {
  await autosave.restored;
  photos.followDeletions();
  const store = new Store<State>({ ...linked(), presenting: false });
  const show = (state: State, { isOpening }: { isOpening: boolean }) => {
    if (isOpening) bench.load(bench.work);
    photos.isShown.value = state.photos;
    if (!state.photos) open(state);
    store.update({ ...state, ...linked() });
  };
  const address = page.connect(
    { store, table: TABLE, show, hasWork: bench.work.entries.length > 0 },
    [...samples, ...fashionSamples()],
  );
  followData(page, bench, samples, () => address.record("play"));
  // The settings also change as a ready experiment moves on, or another run is chosen.
  watch(
    () => JSON.stringify(linked()),
    () => queueMicrotask(() => store.update(linked(), "play")),
  );

  const [{ name }] = graph.layers;
  const { reader, subject } = page.read(graph, (input) =>
    engine.activations(input, { layers: name }),
  );
  const drawing = computed(() => {
    if (!subject.value) return null;
    const { tensors, prediction } = subject.value;
    return { ...(tensors.get(name) as Tensor), placement: prediction.placement };
  });
  const classes = new Classes(bench, messages, () =>
    reader.finished().then(() => (drawing.value?.placement ? drawing.value : null)),
  );
  const explore = () => messages.attempt(() => openInExplore(bench, limits));
  const ownClasses = find("#classes", HTMLElement);
  mount(ownClasses, () => {
    ownClasses.hidden = bench.work.settings.data !== "own";
    return classes.view();
  });
  mountPanels(page, bench, drawing, () => [
    standing(bench, messages, explore),
    runList(bench, messages),
  ]);
  connectDownloads(bench, messages, photos);

  const configure = (change: Partial<Settings>) => {
    messages.say("");
    // Coming back from the photos finds the run as it was left.
    if (change.data !== bench.work.settings.data) bench.configure(change);
    photos.isShown.value = false;
    store.update(linked());
  };
  const showPhotos = () => {
    messages.say("");
    if (bench.isRunning) bench.pause();
    photos.isShown.value = true;
    store.update(linked());
  };
  mount(find(".page-head", HTMLElement), () => [
    dataChoice(photos.isShown.value ? "photos" : bench.work.settings.data, configure, showPhotos),
    photos.isShown.value ? photos.startButton() : starting(bench, messages),
  ]);
  mountForm(bench, configure, (words) => messages.say(words));
  effect(() => inputPanel.askForDigits(bench.work.settings.data === "digits"));
  await address.begin();
});
