/** How much of the 3D view to draw while it moves, judged by how long its frames have taken. */

/**
 * `isFull` adds the relief, the glow, the threads and antialiasing to the flat maps. `ratio` is the
 * most pixels of the canvas for one of CSS.
 */
export type Detail = { isFull: boolean; ratio: number };

export const FULL: Detail = { isFull: true, ratio: Infinity };
export const DETAILS = [FULL, { isFull: false, ratio: 1 }, { isFull: false, ratio: 0.6 }];

/** 25 frames a second. A screen that saves power shows 30, and that is not slow. */
const SLOW_MS = 40;
/** One slow frame may be the fault of something else. */
const PATIENCE = 2;

export class FrameTimes {
  /** For each detail, how many of its latest frames in a row were slow. */
  #slow = new Map(DETAILS.map((detail) => [detail, 0]));

  /** The most detail that keeps up, or else the least. */
  get detail(): Detail {
    const quick = DETAILS.find((detail) => this.#slowFrames(detail) < PATIENCE);
    return quick ?? DETAILS[DETAILS.length - 1];
  }

  record(detail: Detail, milliseconds: number) {
    this.#slow.set(detail, milliseconds > SLOW_MS ? this.#slowFrames(detail) + 1 : 0);
  }

  /** The machine may be less busy by the next move. Full detail is timed anyway, by the frame at rest. */
  rest() {
    for (const detail of DETAILS.slice(1)) this.#slow.set(detail, 0);
  }

  #slowFrames(detail: Detail) {
    return this.#slow.get(detail) ?? 0;
  }
}
