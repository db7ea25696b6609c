/** The Explore page: wires the pad to the server, and the server's answers to the views. */

import { Address } from "../board/address.js";
import { Board } from "../board/board.js";
import { carryAlong } from "../board/carry.js";
import { Reader } from "../board/reader.js";
import { Readout } from "../board/readout.js";
import { sampleButtons } from "../board/samples.js";
import { Api } from "../common/api.js";
import { embedded, find } from "../common/dom.js";
import { reasonFor } from "../common/http.js";
import { lazily } from "../common/lazy.js";
import { save } from "../common/work.js";
import { connectBanner } from "./edits/banner.js";
import { forApi } from "./edits/edits.js";
import { Folds } from "./folds.js";
import { Inspector } from "./inspector/inspector.js";
import { listenForKeys } from "./keys.js";
import { Moves } from "./moves.js";
import { Shading } from "./shading.js";
import { linkedView, viewFields } from "./share/link.js";
import { Sight } from "./sight.js";
import { LayerView } from "./stage/layer-view.js";
import { Stage } from "./stage/stage.js";
import { connectToolbar } from "./stage/toolbar.js";
import { FIRST_STATE, Store } from "./store.js";
import { Wiring } from "./wiring.js";

/** @import {Config} from "../board/board.js" */
/** @import {Result, Wish} from "../board/reader.js" */
/** @import {Fetched} from "./shading.js" */

/** @type {Config} */
const config = embedded("config");
const page = find("main", HTMLElement);
const api = new Api(config.model);
const board = new Board(api, config);
const readout = new Readout();
save("model", config.model);
/** @type {Store | null} */
let started = null;
carryAlong(board, config.model, () => {
  const state = started?.state ?? FIRST_STATE;
  return viewFields({ ...state, view: state.view === "3d" ? state.view : "flat" });
});

async function start() {
  const [graph, samples] = await Promise.all([api.graph(), api.samples()]);
  const { model, limits } = config;
  const wiring = new Wiring(graph);
  const folds = new Folds(wiring);
  const store = new Store(wiring, folds);
  const sight = new Sight(wiring, folds, store);
  const shading = new Shading({ api, wiring, store, sight });
  started = store;

  connectToolbar(store, wiring, () => stage.describedLayer);
  const stage = new Stage({ wiring, shading, store, sight, folds }, (region) =>
    board.showField(region),
  );
  const moves = new Moves(store, wiring, folds, stage);
  const inspector = new Inspector(
    { api, wiring, shading, store, stage, moves, limits },
    async (layer, patch) => {
      const isOpen = await board.openSample({ id: patch.sample, label: patch.label });
      const unit = wiring.unitAt(layer, patch.unit);
      if (!isOpen || !unit) return;
      store.select({ ...unit, level: "unit" });
      inspector.focus();
    },
  );
  connectBanner({ api, wiring, store }, graph.reads_digits);
  const view = linkedView(store, { model, wiring, folds, limits });
  const address = new Address(view, board, { ...config, samples });
  /** @type {object} what the API was sent for the values now shown */
  let shownInput = { strokes: [] };
  const sharing = lazily(async () => {
    const { ShareDialog } = await import("./share/dialog.js");
    const latestInput = () => reader.settled().then(() => shownInput);
    return new ShareDialog({ model, api, wiring, store, board, address, latestInput });
  });
  for (const [opener, first] of [
    ["#share", "#copy-link"],
    ["#export", "#save"],
  ]) {
    find(opener, HTMLElement).addEventListener("click", async () => {
      await sharing().then(
        (dialog) => dialog.open(first),
        (error) => board.notice.aboutLink(reasonFor(error)),
      );
    });
  }
  listenForKeys({ store, stage, moves, inspector });
  const buttons = sampleButtons(api, samples, (sample) => board.openSample(sample));
  find("#samples", HTMLElement).append(...buttons);

  /**
   * @param {Result<Fetched>} result
   * @param {Wish} wish
   */
  const show = (result, wish) => {
    const { prediction, padToInput, input } = result;
    const isAsDescribed = shading.take(result);
    stage.show();
    readout.show(prediction, graph.classes);
    board.showFrame(padToInput, wiring.input.shape);
    inspector.show(input);
    shownInput = input;
    page.classList.remove("stale");
    page.classList.toggle("blank", prediction.blank);
    if (isAsDescribed) board.notice.readingArrived();
    else board.notice.aboutAnotherPath();
    page.dispatchEvent(
      new CustomEvent("painted", { bubbles: true, detail: { prediction, ...wish } }),
    );
  };
  const reader = new Reader(
    api,
    (input) => shading.fetch(input, board.isDrawing),
    show,
    (error) => board.fail(error),
  );
  sight.onChange = board.onLift = () => reader.readAgain();
  board.onChange = () => reader.read({ ...board.wish, edits: forApi(store.state.edits, wiring) });
  store.subscribe((state, before, gesture) => {
    if (state.edits !== before.edits && !board.isUntouched) board.onChange();
    address.record(gesture);
  });
  stage.settle();
  const example = samples.find(({ id }) => id === "example-0");
  if (example) find('[data-layer="input"]', LayerView).showExample(api.sampleUrl(example.id));
  await address.begin();
}

board.startOrRetry(start);
