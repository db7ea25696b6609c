/** Keeps the server's reading in step with the pad: one request in flight, newest input wins. */

import { RETRY_MS, Unreachable } from "../../common/http.js";

/** @import {Api, Fit, Reading} from "../../common/api.js" */
/** @import {Scene, Stroke} from "../../common/pad/drawing.js" */
/** @import {Picture} from "../../common/pad/picture.js" */

/** @typedef {{scene: Scene, fit: Fit}} Wish */
/**
 * `input` is what the API was sent, and gives the same reading again.
 * @typedef {Reading & {padToInput: DOMMatrix | null, input: object}} Result
 */

const GLIDE_MS = 220;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Reader {
  #api;
  #show;
  #fail;
  /** @type {Wish | null} */
  #wish = null;
  #isWaiting = false;
  #isRunning = false;
  /** @type {number[] | null} the placement of the drawing as last shown */
  #placement = null;
  /** @type {{from: number[], start: number} | null} */
  #glide = null;
  /** @type {WeakMap<Stroke, number[] | null>} where a drawing lay when this stroke was its last */
  #placements = new WeakMap();

  /**
   * @param {Api} api
   * @param {(result: Result, wish: Wish) => void} show
   * @param {(error: unknown) => void} fail
   */
  constructor(api, show, fail) {
    this.#api = api;
    this.#show = show;
    this.#fail = fail;
  }

  /** @param {Wish} wish */
  read(wish) {
    // A new stroke can land far from the rest, and move the frame a long way at once.
    const added = wish.scene.strokes.length - (this.#wish?.scene.strokes.length ?? 0);
    if (added === 1 && this.#placement && !reducedMotion.matches) {
      this.#glide = { from: this.#placement, start: performance.now() };
    } else if (added) {
      this.#glide = null;
    }
    this.#wish = wish;
    this.#isWaiting = true;
    if (!this.#isRunning) this.#run();
  }

  async #run() {
    this.#isRunning = true;
    while (this.#wish && (this.#isWaiting || this.#glide)) {
      if (!this.#isWaiting) await new Promise(requestAnimationFrame);
      const wish = this.#wish;
      this.#isWaiting = false;
      try {
        this.#show(await this.#fetch(wish), wish);
      } catch (error) {
        this.#glide = null;
        this.#fail(error);
        if (error instanceof Unreachable) {
          this.#isWaiting = true;
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    }
    this.#isRunning = false;
  }

  /**
   * @param {Wish} wish
   * @returns {Promise<Result>}
   */
  async #fetch({ scene: { picture, strokes }, fit }) {
    if (picture || fit !== "ink") this.#placement = this.#glide = null;
    if (picture) return this.#fetchPicture(picture, strokes, fit);
    const placement = fit === "ink" ? await this.#steadyPlacement(strokes) : null;
    const input = { strokes, fit, placement: placement ?? undefined };
    const reading = await this.#api.activations(input);
    const used = reading.prediction.placement;
    if (fit === "ink") {
      this.#placement = used;
      if (!placement && strokes.length) this.#placements.set(strokes[strokes.length - 1], used);
    }
    return { ...reading, input, padToInput: used && new DOMMatrix(used) };
  }

  /**
   * The placement to ask for, or null to let the server centre the ink.
   * @param {Stroke[]} strokes
   * @returns {Promise<number[] | null>}
   */
  async #steadyPlacement(strokes) {
    const inked = strokes.slice(0, strokes.findLastIndex((stroke) => !stroke.erase) + 1);
    const glide = this.#glide;
    const progress = glide ? (performance.now() - glide.start) / GLIDE_MS : 1;
    const isErasing = inked.length < strokes.length;
    if (isErasing || !inked.length || progress >= 1) this.#glide = null;
    if (isErasing && inked.length) return this.#centring(inked);
    if (!glide || !this.#glide) return null;
    const eased = progress * progress * (3 - 2 * progress);
    const goal = await this.#centring(inked);
    return goal?.map((value, i) => glide.from[i] + (value - glide.from[i]) * eased) ?? null;
  }

  /** @param {Stroke[]} strokes */
  async #centring(strokes) {
    const last = strokes[strokes.length - 1];
    if (!this.#placements.has(last)) {
      this.#placements.set(last, (await this.#api.predict({ strokes })).placement);
    }
    return this.#placements.get(last) ?? null;
  }

  /**
   * @param {Picture} picture
   * @param {Stroke[]} strokes the eraser's
   * @param {Fit} fit
   * @returns {Promise<Result>}
   */
  async #fetchPicture(picture, strokes, fit) {
    const { input: copy, placement } = await picture.copy(fit);
    const padToInput = placement && new DOMMatrix(placement).multiply(picture.toPad.inverse());
    const retouch = padToInput ? strokes.map((stroke) => carried(stroke, padToInput)) : [];
    const { sample } = picture;
    const input = {
      ...(sample ? { sample, fit } : { tensor: nested(copy.values, copy.shape) }),
      retouch: retouch.length ? retouch : undefined,
    };
    return { ...(await this.#api.activations(input)), input, padToInput };
  }
}

/**
 * @param {Stroke} stroke
 * @param {DOMMatrix} matrix
 * @returns {Stroke}
 */
function carried({ points, width, erase }, matrix) {
  return {
    erase,
    width: width * Math.sqrt(matrix.a * matrix.d),
    points: points.map(([x, y]) => [matrix.a * x + matrix.e, matrix.d * y + matrix.f]),
  };
}

/**
 * @param {Float32Array} values
 * @param {number[]} shape
 * @returns {unknown[]}
 */
function nested(values, [length, ...rest]) {
  if (!rest.length) return Array.from(values);
  const run = values.length / length;
  return Array.from({ length }, (_value, i) =>
    nested(values.subarray(i * run, (i + 1) * run), rest),
  );
}
