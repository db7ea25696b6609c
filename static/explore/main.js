/** The Explore page: wires the pad to the server, and the server's answers to the views. */

import { Api } from "../common/api.js";
import { embedded, find } from "../common/dom.js";
import { RETRY_MS, Unreachable } from "../common/http.js";
import { _ } from "../common/text.js";
import { Board } from "./board/board.js";
import { Reader } from "./board/reader.js";
import { Readout } from "./board/readout.js";
import { sampleButtons } from "./board/samples.js";
import { Folds } from "./folds.js";
import { Inspector } from "./inspector/inspector.js";
import { listenForKeys } from "./keys.js";
import { arrive, connectModelMenu } from "./models.js";
import { Moves } from "./moves.js";
import { Shading } from "./shading.js";
import { Address } from "./share/address.js";
import { ShareDialog } from "./share/dialog.js";
import { Sight } from "./sight.js";
import { Stage } from "./stage/stage.js";
import { connectToolbar } from "./stage/toolbar.js";
import { Store } from "./store.js";
import { Wiring } from "./wiring.js";

/** @import {Fit} from "../common/api.js" */
/** @import {Result, Wish} from "./board/reader.js" */
/** @import {Limits} from "../common/pad/ink.js" */

/**
 * @typedef {object} Config
 * @property {string} model
 * @property {Fit} fit
 * @property {boolean} isColour
 * @property {number} pad
 * @property {number} bodyBytes
 * @property {Limits} limits
 * @property {{light: number[], dark: number[]}} colours
 */

/** @type {Config} */
const config = embedded("config");
const page = find("main", HTMLElement);
const api = new Api(config.model);
const board = new Board(api, config);
const readout = new Readout();
const carried = arrive();
/** @type {Store | null} */
let started = null;
connectModelMenu(board, config, () => started);

/** @param {unknown} error */
function fail(error) {
  page.classList.add("stale");
  board.notice.aboutReading(error);
}

async function start() {
  const [graph, samples] = await Promise.all([api.graph(), api.samples()]);
  const { model, fit, limits, colours } = config;
  const wiring = new Wiring(graph);
  const folds = new Folds(wiring);
  const store = new Store(wiring, folds);
  const sight = new Sight(wiring, folds, store);
  const shading = new Shading({ api, wiring, store, sight }, colours);
  started = store;

  connectToolbar(store, wiring, () => stage.describedLayer);
  const stage = new Stage({ wiring, shading, store, sight, folds }, (region) =>
    board.showField(region),
  );
  const moves = new Moves(store, wiring, folds, stage);
  const inspector = new Inspector(
    { api, wiring, shading, store, stage, moves },
    async (layer, patch) => {
      const isOpen = await board.openSample({ id: patch.sample, label: patch.label });
      const unit = wiring.unitAt(layer, patch.unit);
      if (!isOpen || !unit) return;
      store.select({ ...unit, level: "unit" });
      inspector.focus();
    },
  );
  const address = new Address(store, board, { model, fit, wiring, folds, samples, limits });
  const sharing = new ShareDialog({ model, api, wiring, store, board, address });
  listenForKeys({ store, stage, moves, inspector });
  const buttons = sampleButtons(api, samples, (sample) => board.openSample(sample));
  find("#samples", HTMLElement).append(...buttons);

  /**
   * @param {Result} result
   * @param {Wish} wish
   */
  const show = (result, wish) => {
    const { prediction, padToInput, input } = result;
    const isAsDescribed = shading.take(result);
    stage.show();
    readout.show(prediction, graph.classes);
    board.showFrame(padToInput, wiring.input.shape);
    inspector.show(input);
    sharing.input = input;
    page.classList.remove("stale");
    page.classList.toggle("blank", prediction.blank);
    if (isAsDescribed) board.notice.readingArrived();
    else board.notice.aboutAnotherPath();
    page.dispatchEvent(
      new CustomEvent("painted", { bubbles: true, detail: { prediction, ...wish } }),
    );
  };
  const reader = new Reader(api, shading, show, fail);
  sight.onChange = () => reader.readAgain();
  board.onChange = () => reader.read(board.wish);
  board.onEdit = (gesture) => address.record(gesture);
  stage.settle();
  const file = await carried;
  const hasDrawn = !board.isUntouched;
  await address.restore(hasDrawn || !!file);
  if (file && !hasDrawn && !(await board.openFile(file, _("The picture")))) board.onChange();
  if (hasDrawn) {
    board.onChange();
    board.onEdit();
  }
}

/** The pad works from the first moment; the layers follow once the server answers. */
function startOrRetry() {
  start().catch((error) => {
    fail(error);
    if (error instanceof Unreachable) setTimeout(startOrRetry, RETRY_MS);
  });
}

startOrRetry();
