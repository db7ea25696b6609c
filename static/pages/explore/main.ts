/** The Explore page: wires the pad to the engine, and the engine's answers to the views. */

import "../../components/masthead.ts";
import { embedded, find } from "../../common/dom.ts";
import { Refusal, reasonFor } from "../../common/errors.ts";
import { once, track } from "../../common/tasks.ts";
import { Address } from "../../components/input/address.ts";
import { bringIntoView, isFromLink } from "../../components/input/landing.ts";
import { connectNavigation } from "../../components/input/navigation.ts";
import { type Config, InputPanel } from "../../components/input/panel.ts";
import { type InputRequest, Reader, type Result } from "../../components/input/reader.ts";
import { Readout } from "../../components/input/readout.ts";
import { sampleButtons } from "../../components/input/samples.ts";
import { type Engine, engineFor, type Graph } from "../../engine/engine.ts";
import { save } from "../../state/work.ts";
import { BackwardPass } from "./backward/pass.ts";
import { DiagramView } from "./diagram/view.ts";
import { forApi } from "./edits/edits.ts";
import { SavedChanges } from "./edits/saved.ts";
import { Folds } from "./folds.ts";
import { startInspecting } from "./inspecting.ts";
import { startOwn } from "./own/main.ts";
import { type Fetched, Shading } from "./shading.ts";
import { LinkDialog, ShareDialog } from "./share/dialog.ts";
import { linkedView, viewFields } from "./share/link.ts";
import { Stage } from "./stage/stage.ts";
import { connectToolbar } from "./stage/toolbar.ts";
import { FIRST_STATE, firstViewOf, Store } from "./store.ts";
import { offerTour } from "./tour/offer.ts";
import { Tour } from "./tour/tour.ts";
import { openTrained } from "./trained.ts";
import { VisibleLayers } from "./visible-layers.ts";
import { Wiring } from "./wiring.ts";

/** What the parts of the page are given. */
export interface Parts {
  engine: Engine;
  graph: Graph;
  limits: Config["limits"];
  wiring: Wiring;
  folds: Folds;
  store: Store;
  shading: Shading;
  stage: Stage;
  inputPanel: InputPanel;
  /** The class of what is on the pad, if the user's data says. */
  truth?: number;
}
/** Of the pad. */
export type Follower = { show: (input: object, isDrawing: boolean) => void };

/** A network that was trained in the page has a model that stands in for it. */
const config: Config & { standIn?: string } = embedded("config");
const { standIn } = config;
if (standIn) await track(openTrained(config.model, standIn));
const page = find("main", HTMLElement);
const engine = engineFor(config.model);
const inputPanel = new InputPanel(engine, config);
const readout = new Readout();
save("model", config.model);
let started: Store | null = null;
connectNavigation(inputPanel, config.model, () => {
  const state = started?.state ?? FIRST_STATE;
  return viewFields({ ...state, view: state.view === "layer" ? "flat" : state.view });
});

async function start() {
  const [graph, samples] = await Promise.all([engine.graph(), engine.samples()]);
  inputPanel.askForDigits(graph.reads_digits);
  const { model, limits } = config;
  const wiring = new Wiring(graph);
  const folds = new Folds(wiring);
  const store = new Store(wiring, folds);
  const known = { model, wiring, folds, limits };
  const savedChanges = new SavedChanges(store, known);
  const visibleLayers = new VisibleLayers(wiring, folds, store);
  const shading = new Shading({ engine, wiring, store, visibleLayers });
  started = store;

  connectToolbar({ store, wiring, folds }, () => stage.describedLayer);
  const stage = new Stage({ engine, wiring, shading, store, visibleLayers, folds }, inputPanel);
  const parts: Parts = { engine, graph, limits, wiring, folds, store, shading, stage, inputPanel };
  /** What the API was sent for the values now shown. */
  let shownInput: object | null = null;
  const followers: Set<Follower> = new Set();

  /** Keeps a part in step with the pad from now on. */
  function follow(follower: Follower) {
    followers.add(follower);
    if (shownInput) follower.show(shownInput, inputPanel.isDrawing);
    return follower;
  }
  follow(startInspecting(parts, savedChanges));
  const startDiagram = once(async () => follow(new DiagramView({ ...parts, visibleLayers })));
  store.catchUp(({ view }) => view === "diagram" && startDiagram());
  offerTour(
    store,
    wiring,
    once(async () => follow(new Tour(parts))),
  );
  const loadBackward = once(async () => {
    if (!graph.classes.length) throw new Refusal(find("#backwards", HTMLElement).title);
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
  const view = linkedView(store, savedChanges, known);
  const address = new Address(view, inputPanel, { ...config, samples });
  const sharing = once(async () => {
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

  const show = (result: Result<Fetched>, request: InputRequest) => {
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
    follow(await startOwn(parts, samples));
  if (store.state.view === "diagram") await startDiagram();
  await address.begin();
  // The inspector scrolls to a selection by itself.
  const { selection, view: shown } = store.state;
  if (isFromLink() && !selection && shown !== firstViewOf(wiring)) bringIntoView(stage.element);
}

inputPanel.startOrRetry(start);
