/** When the 3D view is drawn: once after a change, and in full once it has come to rest. */

import { pending } from "../../../common/tasks.ts";
import { type Detail, FrameTimes, FULL } from "./detail.ts";

/** After this long without a change, the view is at rest. */
const REST_MS = 200;

/**
 * A `move` is one of many, as in a drag. A `step` is a move only if it follows another closely, as
 * under the pen. A `mark` leaves the detail as it is, so that pointing does not make the view flicker.
 */
export type Change = "move" | "step" | "mark";

export class Frames {
  #draw;
  #isHeld;
  #times = new FrameTimes();
  #due: Set<Change> = new Set();
  #frame = 0;
  /** Not 0 until the view is at rest. */
  #timer = 0;
  #detail = FULL;
  /** When the previous frame began, if it was drawn anew. */
  #began: number | null = null;

  /**
   * @param draw returns whether it drew the frame anew. One that only adds marks is not timed.
   * @param isHeld whether the user still has hold of the view, which is then not at rest
   */
  constructor(draw: (detail: Detail) => boolean, isHeld: () => boolean) {
    this.#isHeld = isHeld;
    this.#draw = draw;
  }

  request(change: Change) {
    this.#due.add(change);
    pending.add(this);
    this.#frame ||= requestAnimationFrame(() => this.#next());
  }

  /** Drawing only queues the work, so a frame's cost is the time until the browser offers the next. */
  #next() {
    const now = performance.now();
    const due = this.#due;
    if (this.#began !== null) this.#times.record(this.#detail, now - this.#began);
    this.#due = new Set();
    this.#frame = due.size ? requestAnimationFrame(() => this.#next()) : 0;
    if (due.has("move") || due.has("step")) {
      if (due.has("move") || this.#timer) this.#detail = this.#times.detail;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#rest(), REST_MS);
    }
    this.#began = due.size && this.#draw(this.#detail) ? now : null;
    if (!due.size && this.#detail === FULL) pending.delete(this);
  }

  #rest() {
    // A frame that takes longer than the wait is no rest.
    const isBusy = this.#frame || this.#isHeld();
    this.#timer = isBusy ? setTimeout(() => this.#rest(), REST_MS) : 0;
    if (this.#timer || this.#detail === FULL) return;
    this.#detail = FULL;
    this.#times.rest();
    this.request("mark");
  }
}
