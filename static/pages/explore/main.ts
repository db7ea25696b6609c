/** The Explore page: wires the pad to the engine, and the engine's answers to the views. */

import "../../components/masthead.ts";
import { embedded, find } from "../../common/dom.ts";
import { Refusal, reasonFor } from "../../common/errors.ts";
import { once, track } from "../../common/tasks.ts";
import { bringIntoView, isFromLink } from "../../components/input/landing.ts";
import { connectNavigation } from "../../components/input/navigation.ts";
import { PadPage } from "../../components/input/page.ts";
import { Readout } from "../../components/input/readout.ts";
import { site } from "../../engine/site.ts";
import { watch } from "../../state/store.ts";
import { save } from "../../state/work.ts";
import { ActivationCache, type Fetched } from "./activations.ts";
import { BackwardPass } from "./backward/pass.ts";
import { connectCamera } from "./camera.ts";
import { connectDiagram } from "./diagram/view.ts";
import { forApi } from "./edits/edits.ts";
import { SavedChanges } from "./edits/saved.ts";
import { looksOf, tableOf } from "./fields.ts";
import { Folds } from "./folds.ts";
import { startInspecting } from "./inspecting.ts";
import { hasIntroduction, introduce } from "./introduction.ts";
import { startOwn } from "./own/main.ts";
import type { Parts } from "./parts.ts";
import { ShareDialog } from "./share/dialog.ts";
import { connectEnds } from "./stage/ends.ts";
import { Stage } from "./stage/stage.ts";
import { connectToolbar } from "./stage/toolbar.ts";
import { FIRST_STATE, firstViewOf, Store } from "./store.ts";
import { offerTour } from "./tour/offer.ts";
import { Tour } from "./tour/tour.ts";
import { openTrained } from "./trained.ts";
import { VisibleLayers } from "./visible-layers.ts";
import { Wiring } from "./wiring.ts";

// A network that was trained in the page borrows the input and samples of a model.
if (site.baseModel) await track(openTrained(embedded("config").model, site.baseModel));
const page = new PadPage();
const { config, engine, inputPanel, sharing } = page;
const { model, limits } = config;
const main = find("main", HTMLElement);
const readout = new Readout();
save("model", model);
let started: Store | null = null;
connectNavigation(inputPanel, model, () => looksOf(started?.state ?? FIRST_STATE));

page.start(async (graph, samples) => {
  inputPanel.askForDigits(graph.reads_digits);
  const wiring = new Wiring(graph);
  const folds = new Folds(wiring);
  const store = new Store(wiring, folds);
  const table = tableOf(model, wiring, folds, limits);
  const savedChanges = new SavedChanges(store, table, model);
  const visibleLayers = new VisibleLayers(wiring, folds, store);
  const activations = new ActivationCache({ engine, wiring, store, visibleLayers });
  started = store;

  const stageParts = { engine, wiring, folds, store, visibleLayers, activations };
  const stage = new Stage(stageParts, inputPanel);
  connectToolbar(stageParts);
  const { reader, subject } = page.read(
    graph,
    (input): Promise<Fetched> => {
      const fetching = store.state.backward
        ? loadBackward().then((pass) => pass.fetch(input))
        : activations.fetch(input, engine.activations);
      // Or else each new frame would fail in the same way.
      fetching.catch(() => camera?.freeze());
      return fetching;
    },
    (result, request) => {
      const { prediction, input } = result;
      const isAsDescribed = activations.take(result);
      stage.show(input);
      readout.show(prediction, graph.classes);
      answer = prediction.index ?? answer;
      main.classList.toggle("blank", prediction.blank);
      if (!isAsDescribed) inputPanel.notice.aboutAnotherPath();
      if (result.isOtherNetwork) inputPanel.notice.aboutOtherNetwork();
      main.dispatchEvent(
        new CustomEvent("painted", { bubbles: true, detail: { prediction, ...request } }),
      );
    },
  );
  const parts: Parts = { ...stageParts, graph, limits, stage, inputPanel, subject };

  startInspecting(parts, savedChanges, () => track(shareDialog.open(true)));
  const camera = connectCamera(parts, config.pad);
  connectEnds(parts);
  connectDiagram(parts);
  offerTour(
    parts,
    once(async () => new Tour(parts)),
  );
  const loadBackward = once(async () => {
    if (!graph.classes.length) throw new Refusal(find("#backwards", HTMLElement).title);
    return new BackwardPass({ ...parts, savedChanges }, await savedChanges.resting());
  });
  /** The class that was last read, which is the first guess at the true one. */
  let answer = 0;
  find("#backwards", HTMLElement).addEventListener("click", () =>
    loadBackward().then(
      (pass) => pass.toggle(parts.truth ?? answer),
      (error) => inputPanel.notice.aboutLink(reasonFor(error)),
    ),
  );
  for (const button of document.querySelectorAll("[data-fools]"))
    button.addEventListener("click", () => track(loadBackward().then((pass) => pass.fool())));
  find(".side", HTMLElement).addEventListener("pointerup", () => main.classList.add("tried"));

  watch(
    () => visibleLayers.request.query,
    () => reader.readAgain(),
  );
  inputPanel.onLift = () => {
    if (store.state.backward) reader.readAgain();
    else if (engine.isInPage())
      reader.confirm((input) => activations.fetch(input, engine.reference));
  };
  inputPanel.onChange = () =>
    reader.read({
      ...inputPanel.request,
      camera: camera?.source,
      edits: forApi(store.state.edits, wiring),
    });
  store.subscribe((state, before) => {
    const isOther = state.edits !== before.edits || state.backward !== before.backward;
    if (isOther && !inputPanel.isUntouched) inputPanel.onChange();
  });

  const address = page.connect(
    { store, table, show: (state, arrival) => savedChanges.show(state, arrival) },
    samples,
    { share: () => track(shareDialog.open(false)) },
  );
  const latestInput = () => reader.finished().then(() => subject.value?.input ?? { strokes: [] });
  const shareDialog = new ShareDialog({ ...parts, model, address, sharing, latestInput });
  stage.flush();
  if (config.data || !graph.classes.length || samples[0].origin === "example")
    await startOwn(parts, samples);
  const takesDigits = graph.reads_digits && !config.isColour && !samples[0].origin;
  await address.begin(takesDigits && hasIntroduction() ? () => introduce(inputPanel) : undefined);
  // The inspector scrolls to a selection by itself.
  const { selection, view: shown } = store.state;
  if (isFromLink() && !selection && shown !== firstViewOf(wiring)) bringIntoView(stage.element);
});
