/** The Explore page: wires the pad to the server, and the server's answers to the views. */

import { Api, Refusal, Unreachable } from "../common/api.js";
import { embedded, find, setText } from "../common/dom.js";
import { _ } from "../common/text.js";
import { Drawing } from "./drawing.js";
import { listenForFiles } from "./files.js";
import { NetworkView } from "./network-view.js";
import { Notice } from "./notice.js";
import { Pad } from "./pad.js";
import { Picture } from "./picture.js";
import { RETRY_MS, Reader } from "./reader.js";
import { Readout } from "./readout.js";
import { sampleButtons } from "./samples.js";

/** @import {Fit, Sample} from "../common/api.js" */
/** @import {Tensor} from "../common/safetensors.js" */
/** @import {Opening} from "./picture.js" */
/** @import {Result, Wish} from "./reader.js" */

/** @type {{model: string, pad: number, bodyBytes: number, colours: {light: number[], dark: number[]}}} */
const config = embedded("config");
const page = find("main", HTMLElement);
const centring = find("#centring", HTMLInputElement);
const eraser = find("#eraser", HTMLInputElement);
const width = find("#width", HTMLInputElement);
const undoButton = find("#undo", HTMLButtonElement);
const padHint = find("#pad-hint", HTMLElement);

const api = new Api(config.model);
const notice = new Notice();
const readout = new Readout();
const drawing = new Drawing(changed);
const pad = new Pad(find("#pad", HTMLCanvasElement), config.pad, drawing, () => ({
  width: width.valueAsNumber,
  erase: eraser.checked,
}));

/** Counts the user's inputs, so that a picture that opens late gives way to a later input. */
let turn = 0;
/** @type {Reader | null} */
let reader = null;

/** @returns {Fit} */
function fit() {
  return centring.checked ? "ink" : "none";
}

function changed() {
  turn++;
  pad.refresh();
  notice.padChanged();
  showState();
  read();
}

function read() {
  reader?.read({ scene: drawing.scene, fit: fit() });
}

function showState() {
  undoButton.disabled = !drawing.canUndo;
  const { picture, strokes } = drawing.scene;
  const invitation = picture ? _("Draw here to start your own") : _("Draw a digit here");
  setText(padHint, strokes.length ? "" : invitation);
}

/**
 * Runs something that replaces the scene. What follows a fresh start is drawing, not erasing.
 * @param {() => void} action
 */
function replaceScene(action) {
  pad.lift();
  turn++;
  action();
  if (!drawing.scene.strokes.length) find("[value=pen]", HTMLInputElement).checked = true;
  showState();
}

/**
 * The pad keeps what it has until the server has read the file.
 * @param {string} name
 * @param {() => Promise<Opening>} load
 * @param {boolean} [undoable]
 */
async function openPicture(name, load, undoable = true) {
  const mine = ++turn;
  setText(padHint, _("Opening…"));
  try {
    const picture = await Picture.open(api, await load(), fit(), config.pad);
    if (mine === turn) replaceScene(() => drawing.open(picture, undoable));
  } catch (error) {
    if (mine !== turn) return;
    notice.aboutFile(name, error);
    showState();
  }
}

/**
 * @param {Sample} sample
 * @param {boolean} [undoable]
 */
function openSample({ id, label }, undoable) {
  const load = async () => ({ file: await api.sample(id), sample: id });
  return openPicture(_("Sample %(label)s", { label }), load, undoable);
}

/** @param {File} file */
function openFile(file) {
  return openPicture(file.name, async () => {
    // Sending it anyway would end in a broken connection, which says nothing of the cause.
    if (file.size > config.bodyBytes - 1024) {
      const size = config.bodyBytes / 2 ** 20;
      throw new Refusal(_("A file may be %(size)s MB at most.", { size }));
    }
    // A copy outlives the file, and shows a folder or an unreadable file for what it is.
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Refusal(_("It cannot be read; is it a folder?"));
    });
    return { file: new Blob([bytes]) };
  });
}

/** @param {unknown} error */
function fail(error) {
  page.classList.add("stale");
  notice.aboutReading(error);
}

async function start() {
  const [graph, samples] = await Promise.all([api.graph(), api.samples()]);
  /** @type {Map<string, Tensor>} */
  const weights = new Map();
  const convolutions = graph.layers.filter(({ kind }) => kind === "conv");
  await Promise.all(
    convolutions.map(async ({ name }) => weights.set(name, await api.weight(name))),
  );
  const network = new NetworkView(graph, weights, config.colours);
  const [, rows, columns] = graph.layers[0].shape;

  /**
   * @param {Result} result
   * @param {Wish} wish
   */
  const show = ({ tensors, prediction, padToInput }, wish) => {
    network.show(tensors);
    readout.show(prediction);
    const toPad = padToInput?.inverse();
    pad.outline(toPad ? new DOMRect(toPad.e, toPad.f, toPad.a * columns, toPad.d * rows) : null);
    page.classList.remove("stale");
    page.classList.toggle("blank", prediction.blank);
    notice.readingArrived();
    page.dispatchEvent(
      new CustomEvent("painted", { bubbles: true, detail: { prediction, ...wish } }),
    );
  };
  reader = new Reader(api, show, fail);
  find("#samples", HTMLElement).append(...sampleButtons(api, graph.classes, samples, openSample));
  if (!turn && samples.length) await openSample(samples[0], false);
  if (!drawing.scene.picture) read();
}

/** The pad works from the first moment; the layers follow once the server answers. */
function startOrRetry() {
  start().catch((error) => {
    fail(error);
    if (error instanceof Unreachable) setTimeout(startOrRetry, RETRY_MS);
  });
}

const undo = () => replaceScene(() => drawing.undo());
undoButton.addEventListener("click", undo);
find("#clear", HTMLElement).addEventListener("click", () => replaceScene(() => drawing.clear()));
centring.addEventListener("change", read);
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z") {
    event.preventDefault();
    undo();
  }
});
listenForFiles(openFile, () => notice.aboutNoFile());
showState();
startOrRetry();
