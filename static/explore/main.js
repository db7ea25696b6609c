/** The Explore page: wires the pad to the engine, and the engine's answers to the views. */

import { embedded, find } from "../common/dom.js";
import { Refusal, reasonFor } from "../common/errors.js";
import { addStyles, lazily } from "../common/lazy.js";
import { LatestTask, track } from "../common/tasks.js";
import { save } from "../common/work.js";
import { engineFor } from "../engine/engine.js";
import { Address } from "../input/address.js";
import { bringIntoView, isFromLink } from "../input/landing.js";
import { connectNavigation } from "../input/navigation.js";
import { InputPanel } from "../input/panel.js";
import { Reader } from "../input/reader.js";
import { Readout } from "../input/readout.js";
import { sampleButtons } from "../input/samples.js";
import { forApi } from "./edits/edits.js";
import { Folds } from "./folds.js";
import { loadKinds } from "./kinds/kinds.js";
import { Shading } from "./shading.js";
import { linkedView, viewFields } from "./share/link.js";
import { Stage } from "./stage/stage.js";
import { connectToolbar } from "./stage/toolbar.js";
import { FIRST_STATE, firstViewOf, Store } from "./store.js";
import { offerTour } from "./tour/offer.js";
import { VisibleLayers } from "./visible-layers.js";
import { Wiring } from "./wiring.js";

/** @import {Config} from "../input/panel.js" */
/** @import {Result, InputRequest} from "../input/reader.js" */
/** @import {Fetched} from "./shading.js" */

/**
 * What the parts that load later are given.
 * @typedef {object} Parts
 * @property {import("../engine/engine.js").Engine} engine
 * @property {import("../engine/engine.js").Graph} graph
 * @property {Config["limits"]} limits
 * @property {Wiring} wiring
 * @property {Folds} folds
 * @property {Store} store
 * @property {Shading} shading
 * @property {Stage} stage
 * @property {InputPanel} inputPanel
 * @property {number} [truth] the class of what is on the pad, if the user's data says
 */
/** @typedef {{show: (input: object, isDrawing: boolean) => void}} Follower of the pad */

/** @type {Config & {standIn?: string}} a network that was trained in the page has a model that stands in for it */
const config = embedded("config");
const { standIn } = config;
if (standIn)
  await track(import("./trained.js").then(({ openTrained }) => openTrained(config.model, standIn)));
const page = find("main", HTMLElement);
const engine = engineFor(config.model);
const inputPanel = new InputPanel(engine, config);
const readout = new Readout();
save("model", config.model);
/** @type {Store | null} */
let started = null;
connectNavigation(inputPanel, config.model, () => {
  const state = started?.state ?? FIRST_STATE;
  return viewFields({ ...state, view: state.view === "layer" ? "flat" : state.view });
});

async function start() {
  const [graph, samples] = await Promise.all([engine.graph(), engine.samples()]);
  inputPanel.askForDigits(graph.reads_digits);
  await loadKinds(graph.layers);
  const { model, limits } = config;
  const wiring = new Wiring(graph);
  const folds = new Folds(wiring);
  const store = new Store(wiring, folds);
  const known = { model, wiring, folds, limits };
  const loadChanges = lazily(async () => {
    const { SavedChanges } = await import("./edits/saved.js");
    return new SavedChanges(store, known);
  });
  const visibleLayers = new VisibleLayers(wiring, folds, store);
  const shading = new Shading({ engine, wiring, store, visibleLayers });
  started = store;

  connectToolbar({ store, wiring, folds }, () => stage.describedLayer);
  const stage = new Stage({ engine, wiring, shading, store, visibleLayers, folds }, inputPanel);
  /** @type {Parts} */
  const parts = { engine, graph, limits, wiring, folds, store, shading, stage, inputPanel };
  /** @type {object | null} what the API was sent for the values now shown */
  let shownInput = null;
  /** @type {Set<Follower>} */
  const followers = new Set();

  /**
   * A way to have a part loaded, and kept in step with the pad from then on.
   * @param {() => Promise<Follower>} load
   * @param {() => unknown} isWanted if it is not, a failure is no news to the user
   */
  function onDemand(load, isWanted) {
    const task = new LatestTask();
    const follow = lazily(async () => {
      const follower = await load();
      followers.add(follower);
      if (shownInput) follower.show(shownInput, inputPanel.isDrawing);
      if (isWanted() && !page.matches(".stale")) inputPanel.notice.readingArrived();
    });
    return () => {
      task.run(follow, (error) => isWanted() && inputPanel.notice.aboutReading(error));
      return task.finished();
    };
  }
  const loadInspector = onDemand(
    async () => {
      const styles = addStyles(new URL("inspector/main.css", import.meta.url), "after");
      const [{ startInspecting }, savedChanges] = await Promise.all([
        import("./inspecting.js"),
        loadChanges(),
        styles,
      ]);
      return startInspecting(parts, savedChanges);
    },
    () => store.state.selection,
  );
  const loadTour = onDemand(
    async () => {
      const styles = addStyles(new URL("tour/main.css", import.meta.url));
      const [{ Tour }] = await Promise.all([import("./tour/tour.js"), styles]);
      return new Tour(parts);
    },
    () => store.state.tour,
  );
  const loadDiagram = onDemand(
    async () => {
      const styles = addStyles(new URL("diagram/main.css", import.meta.url));
      const [{ DiagramView }] = await Promise.all([import("./diagram/view.js"), styles]);
      return new DiagramView({ ...parts, visibleLayers });
    },
    () => store.state.view === "diagram",
  );
  store.subscribe(
    ({ view }, before) => view === "diagram" && view !== before.view && loadDiagram(),
  );
  offerTour(store, wiring, loadTour);
  const loadBackward = lazily(async () => {
    if (!graph.classes.length) throw new Refusal(find("#backwards", HTMLElement).title);
    const styles = addStyles(new URL("backward/main.css", import.meta.url));
    const [{ BackwardPass }, savedChanges] = await Promise.all([
      import("./backward/pass.js"),
      loadChanges(),
      styles,
    ]);
    return new BackwardPass(
      { ...parts, visibleLayers, savedChanges },
      await savedChanges.resting(),
    );
  });
  /** The class that was last read, which is the first guess at the true one. */
  let answer = 0;
  find("#backwards", HTMLElement).addEventListener("click", () =>
    loadBackward().then(
      (pass) => pass.toggle(parts.truth ?? answer),
      (error) => inputPanel.notice.aboutLink(reasonFor(error)),
    ),
  );
  inputPanel.answered.then(loadInspector);
  store.subscribe(({ selection }, before) => selection && !before.selection && loadInspector());
  const view = linkedView(store, loadChanges, known);
  const address = new Address(view, inputPanel, { ...config, samples });
  const sharing = lazily(async () => {
    const { ShareDialog, LinkDialog } = await import("./share/dialog.js");
    const latestInput = () => reader.finished().then(() => shownInput ?? { strokes: [] });
    const own = { ...parts, model, address, latestInput };
    return document.querySelector("#save") ? new ShareDialog(own) : new LinkDialog(own);
  });
  for (const [opener, first] of [
    ["#share", "#copy-link"],
    ["#export", "#save-picture"],
  ]) {
    find(opener, HTMLElement).addEventListener("click", async () => {
      await sharing().then(
        (dialog) => dialog.open(first),
        (error) => inputPanel.notice.aboutLink(reasonFor(error)),
      );
    });
  }
  const buttons = sampleButtons(engine, samples, inputPanel);
  find("#samples", HTMLElement).append(...buttons);

  /**
   * @param {Result<Fetched>} result
   * @param {InputRequest} request
   */
  const show = (result, request) => {
    const { prediction, padToInput, input } = result;
    const isAsDescribed = shading.take(result);
    stage.show(input);
    readout.show(prediction, graph.classes);
    inputPanel.showFrame(padToInput, wiring.input.shape);
    for (const follower of followers) follower.show(input, inputPanel.isDrawing);
    [shownInput, answer] = [input, prediction.index ?? answer];
    page.classList.toggle("blank", prediction.blank);
    inputPanel.recover();
    if (!isAsDescribed) inputPanel.notice.aboutAnotherPath();
    if (result.isOtherNetwork) inputPanel.notice.aboutOtherNetwork();
    page.dispatchEvent(
      new CustomEvent("painted", { bubbles: true, detail: { prediction, ...request } }),
    );
  };
  const reader = new Reader(
    engine,
    (input) =>
      store.state.backward
        ? loadBackward().then((pass) => pass.fetch(input))
        : shading.fetch(input, engine.activations),
    show,
    (error) => inputPanel.fail(error),
  );
  visibleLayers.onChange = () => reader.readAgain();
  inputPanel.onLift = () => {
    if (store.state.backward) reader.readAgain();
    else if (engine.isInPage()) reader.confirm((input) => shading.fetch(input, engine.reference));
  };
  inputPanel.onChange = () =>
    reader.read({ ...inputPanel.request, edits: forApi(store.state.edits, wiring) });
  store.subscribe((state, before, gesture) => {
    const isOther = state.edits !== before.edits || state.backward !== before.backward;
    if (isOther && !inputPanel.isUntouched) inputPanel.onChange();
    address.record(gesture);
  });
  stage.flush();
  if (config.data || !graph.classes.length || samples[0].id === "example-0")
    await onDemand(
      async () => (await import("./own/main.js")).startOwn(parts, samples),
      () => true,
    )();
  // An inspector that came after the maps would push them aside.
  if (/[#&]layer=/.test(location.hash)) await loadInspector();
  if (store.state.view === "diagram") await loadDiagram();
  await address.begin();
  // The inspector scrolls to a selection by itself.
  const { selection, view: shown } = store.state;
  if (isFromLink() && !selection && shown !== firstViewOf(wiring)) bringIntoView(stage.element);
}

inputPanel.startOrRetry(start);
