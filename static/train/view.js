/** The current run on the page: its controls, its figures, and its reading of the pad. */

import { find, setText } from "../common/dom.js";
import { Refusal } from "../common/errors.js";
import { darkTheme } from "../common/palette.js";
import { _, counted, share } from "../common/text.js";
import { read } from "../engine/network/network.js";
import { asPng } from "../engine/pictures/decode.js";
import { drawingOf } from "../engine/training/examples.js";
import { isOver, networkIn, seenBy } from "../engine/training/train.js";
import { Confusion, sampleFace } from "../figures/confusion.js";
import { Projection } from "../figures/projection.js";
import { nameBars } from "../input/bars.js";
import { Readout } from "../input/readout.js";
import { faceOf } from "./classes.js";
import { Pictures } from "./pictures.js";
import { CHOICES } from "./settings.js";
import { statusOf } from "./status.js";

/** @import {Misreading} from "../engine/api.js" */
/** @import {Engine, Prediction} from "../engine/engine.js" */
/** @import {Network} from "../engine/network/network.js" */
/** @import {Fitted} from "../engine/pictures/fit.js" */
/** @import {InputPanel} from "../input/panel.js" */
/** @import {Entry} from "./work.js" */
/** @import {Workbench} from "./workbench.js" */

/** @type {Prediction} */
const NO_ANSWER = { label: null, index: null, probabilities: null, blank: true, placement: null };

export class RunView {
  #start = find("#start", HTMLButtonElement);
  #step = find("#step", HTMLButtonElement);
  #status = find("#status", HTMLElement);
  #readoutElement = find(".readout", HTMLElement);
  #pictures = new Pictures();
  #projection = new Projection(find("#projection", HTMLCanvasElement));
  #readout = new Readout();
  /** @type {Partial<Entry>} */
  #shown = {};
  /** @type {Network | null} */
  #network = null;
  #classes = "";
  /** @type {Fitted | null} what is on the pad */
  #input = null;
  #confusion;
  #bench;

  /**
   * @param {Workbench} bench
   * @param {Engine} engine it has the sample digits
   * @param {InputPanel} inputPanel
   */
  constructor(bench, engine, inputPanel) {
    this.#bench = bench;
    /** @param {Misreading} mistake */
    const ownDrawing = ({ sample }) => {
      const [label, index] = sample.split(",").map(Number);
      return bench.entry?.run.classes[label]?.drawings[index];
    };
    this.#confusion = new Confusion(
      (mistake) => {
        const own = ownDrawing(mistake);
        return own ? faceOf(own) : sampleFace(engine, mistake);
      },
      async (mistake) => {
        const [own, { sample: id, label }] = [ownDrawing(mistake), mistake];
        await (own
          ? inputPanel.openFile(await asPng(drawingOf(own)), label)
          : inputPanel.openSample({ id, label }));
      },
    );
    find(".mistakes", HTMLElement).append(...this.#confusion.parts);
    darkTheme.addEventListener("change", () => this.#showRun());
    this.#showRun();
  }

  show() {
    const [before, { entry, isRunning }] = [this.#shown, this.#bench];
    this.#shown = entry ?? {};
    const { run, evaluation, number } = this.#shown;
    const hasEnded = !!run && isOver(run);
    const isStuck =
      !run ||
      run.hasDiverged ||
      (hasEnded && run.settings.length === CHOICES.length.options.at(-1));
    setText(this.#start, isRunning ? _("Pause") : hasEnded ? _("Train more") : _("Start"));
    this.#start.ariaDisabled = String(isStuck && !isRunning);
    this.#step.ariaDisabled = String(!run || hasEnded);
    setText(find("#seen", HTMLElement), counted(run ? seenBy(run) : 0));
    setText(
      find("#accuracy", HTMLElement),
      evaluation ? share(evaluation.correct / evaluation.total) : "–",
    );
    const { words, isWarning = false } = statusOf(this.#bench);
    setText(this.#status, words);
    this.#status.classList.toggle("notice", isWarning);
    for (const button of document.querySelectorAll("[data-classic]"))
      button.ariaPressed = String(button.getAttribute("data-classic") === entry?.classic);
    if (run !== before.run) this.#showRun();
    if (evaluation === before.evaluation && number === before.number) return;
    const classes = this.#network?.classes ?? [];
    this.#projection.show(evaluation, classes);
    if (number !== before.number || !evaluation) this.#confusion.wait();
    find(".mistakes", HTMLElement).classList.toggle("untested", !evaluation);
    if (evaluation) this.#confusion.show(evaluation, classes);
  }

  /** @param {Fitted} input */
  showInput(input) {
    this.#input = input;
    this.#read();
  }

  #showRun() {
    const { run, batch = [] } = this.#shown;
    this.#network = run ? networkIn(run) : null;
    const classes = this.#network?.classes;
    if (classes && JSON.stringify(classes) !== this.#classes) {
      this.#classes = JSON.stringify(classes);
      nameBars(classes);
      this.#readout = new Readout();
    }
    this.#readoutElement.classList.toggle("idle", !run);
    this.#pictures.showRun(this.#network, batch);
    this.#read();
  }

  #read() {
    const [network, input] = [this.#network, this.#input];
    if (!network || !input) return;
    try {
      const { run, prediction } = read(network, input);
      this.#readout.show(prediction, network.classes);
      this.#pictures.showMaps(network, run);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#readout.show(NO_ANSWER, network.classes); // It has diverged, and the status says so.
    }
  }
}
