/** The current run on the page: its controls, its figures, and its reading of the pad. */

import { find, setText } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { darkTheme } from "../../common/palette.ts";
import { _, counted, share } from "../../common/text.ts";
import { Confusion, sampleFace } from "../../components/confusion.ts";
import { nameBars } from "../../components/input/bars.ts";
import type { InputPanel } from "../../components/input/panel.ts";
import { Readout } from "../../components/input/readout.ts";
import { Projection } from "../../components/projection.ts";
import type { Misreading } from "../../engine/api.d.ts";
import type { Engine, Prediction } from "../../engine/engine.ts";
import { type Network, read } from "../../engine/network/network.ts";
import { asPng } from "../../engine/pictures/decode.ts";
import type { Fitted } from "../../engine/pictures/fit.ts";
import { drawingOf } from "../../engine/training/examples.ts";
import { CHOICES } from "../../engine/training/settings.ts";
import { isOver, networkIn, seenBy } from "../../engine/training/train.ts";
import type { Entry } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { faceOf } from "./classes.ts";
import { Pictures } from "./pictures.ts";
import { statusOf } from "./status.ts";

const NO_ANSWER: Prediction = {
  label: null,
  index: null,
  probabilities: null,
  blank: true,
  placement: null,
};

export class RunView {
  #start = find("#start", HTMLButtonElement);
  #step = find("#step", HTMLButtonElement);
  #status = find("#status", HTMLElement);
  #readoutElement = find(".readout", HTMLElement);
  #pictures = new Pictures();
  #projection = new Projection(find("#projection", HTMLCanvasElement));
  #readout = new Readout();
  #shown: Partial<Entry> = {};
  #network: Network | null = null;
  #classes = "";
  /** What is on the pad. */
  #input: Fitted | null = null;
  #confusion;
  #bench;

  /** @param engine it has the sample digits */
  constructor(bench: Workbench, engine: Engine, inputPanel: InputPanel) {
    this.#bench = bench;
    const ownDrawing = ({ sample }: Misreading) => {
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

  showInput(input: Fitted) {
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
