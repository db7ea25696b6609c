/** A window that slides over one map while another fills in, with the arithmetic between them. */

import { argmax } from "../common/arrays.ts";
import { make, setText } from "../common/dom.ts";
import { animate, reducedMotion } from "../common/motion.ts";
import { LatestTask } from "../common/tasks.ts";
import { _, decimal } from "../common/text.ts";
import { MapView, operator, type Plane, roundingNote } from "./map-view.ts";

/** What one cell of the result read. `sum` says how its value follows from that. */
export type Stop = { rows: number[]; columns: number[]; patch: Plane; kernel?: Plane; sum: string };
export interface Slid {
  source: Plane;
  result: Plane;
  stopAt: (at: number) => Promise<Stop>;
  /** The cell to rest on; by default, the largest. */
  rest?: number;
}

const PLAY_MS = 7000;
/** A wider window has no room for three decimals. */
const FINE_COLUMNS = 3;

export class Sliding {
  source;
  result;
  #patch = new MapView(_("Window"), { numbers: true });
  #kernel = new MapView("", { numbers: true });
  #sum = make("span", "");
  #value = make("b", "");
  #button = make("button", "button unpictured", _("Play"));
  element;

  #task = new LatestTask();
  #slid: Slid | null = null;
  /** The cell that the user, or the playing, has chosen. */
  #at: number | null = null;
  /** While it plays. */
  #halt: (() => void) | null = null;
  /** Whether the result is made only up to that cell, as it is while it plays or is paused. */
  #isMaking = false;

  /** @param captions of the source, the result and the kernel */
  constructor([source, result, kernel = _("× the filter")]: string[]) {
    this.#kernel.name(kernel);
    this.source = new MapView(source, { legend: true });
    this.result = new MapView(result, { legend: true });
    const total = make("p", "total", this.#sum, this.#value);
    const middle = make(
      "div",
      "arithmetic",
      this.#patch.element,
      this.#kernel.element,
      make("div", "outcome", total, roundingNote(), this.#button),
    );
    this.element = make(
      "div",
      "map-row sliding",
      this.source.element,
      middle,
      operator("→"),
      this.result.element,
    );
    this.#button.addEventListener("click", () => (this.#halt ? this.#pause() : this.play()));
    // A mouse that only passes over leaves a map that is being made alone.
    this.result.onPoint((row, column, isHover) => {
      if (!isHover || !this.#isMaking) this.#choose(row * this.result.canvas.width + column);
    });
    this.source.onPoint((row, column, isHover) => {
      if (isHover && this.#isMaking) return;
      const [from, to] = [this.source.canvas, this.result.canvas];
      // The nearest cell, for a window that lies evenly about it.
      const along = (at: number, side: "width" | "height") =>
        Math.floor(((at + 0.5) * to[side]) / from[side]);
      this.#choose(along(row, "height") * to.width + along(column, "width"));
    });
    this.source.canvas.tabIndex = -1;
  }

  show(slid: Slid) {
    this.#slid = slid;
    this.source.show(slid.source);
    this.#button.hidden = slid.result.values.length === 1;
    this.result.element.classList.toggle("lone", this.#button.hidden);
    if (this.#button.hidden) this.#choose(null);
    this.#explain();
  }

  /** Starts by itself, unless the user has asked for less motion. */
  start() {
    if (!reducedMotion.matches) this.play();
  }

  /** Ends the playing, and shows the whole map. */
  stop() {
    if (this.#isMaking) this.#choose(null);
  }

  play() {
    this.#pause();
    const cells = () => this.#slid?.result.values.length ?? 1;
    const done = this.#isMaking ? (this.#at ?? 0) / cells() : 0;
    [this.#at, this.#isMaking] = [Math.round(done * cells()), true];
    this.#halt = animate((1 - done) * PLAY_MS, (share) => {
      if (share === 1) return this.#choose(null);
      const at = Math.floor((done + share * (1 - done)) * cells());
      if (at === this.#at) return;
      this.#at = at;
      this.#explain();
    });
    setText(this.#button, _("Pause"));
    this.#explain();
  }

  #pause() {
    this.#halt?.();
    this.#halt = null;
    setText(this.#button, _("Play"));
  }

  #choose(at: number | null) {
    this.#pause();
    [this.#at, this.#isMaking] = [at, false];
    this.#explain();
  }

  #explain() {
    if (!this.#slid) return;
    const { result, stopAt, rest = argmax(result.values) } = this.#slid;
    const at = Math.min(this.#at ?? rest, result.values.length - 1);
    const explain = async () => {
      const { rows, columns, patch, kernel, sum } = await stopAt(at);
      this.result.show(result, this.#isMaking ? at + 1 : Infinity);
      this.result.mark([Math.floor(at / result.columns)], [at % result.columns]);
      this.source.mark(rows, columns);
      // A result that is one of the window's own numbers must be printed as that one is.
      this.#patch.show({ ...patch, isFine: !kernel && patch.columns <= FINE_COLUMNS });
      this.#kernel.element.hidden = !kernel;
      if (kernel) this.#kernel.show(kernel);
      setText(this.#sum, sum);
      setText(this.#value, decimal(result.values[at]));
    };
    // Whoever feeds it reports a lost server. Until that is back, the last working stays.
    this.#task.run(explain, () => this.#pause());
  }
}
