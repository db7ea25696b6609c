/** Keeps the network's reading in step with the pad. */

import { isEqual } from "../../common/equal.ts";
import { Refusal } from "../../common/errors.ts";
import { eased, reducedMotion } from "../../common/motion.ts";
import { LatestTask, nextFrame } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import type { Engine, Fit, Prediction } from "../../engine/engine.ts";
import { type Frame, setFrameOnShow } from "../../engine/frame.ts";
import type { Scene, Stroke } from "./pad/drawing.ts";
import type { Picture } from "./pad/picture.ts";

/** `camera` covers the scene. It is asked at the last moment, so that its newest frame is read. */
export type InputRequest = { scene: Scene; fit: Fit; edits?: object[]; camera?: () => OnPad };
export type OnPad = { frame: Frame; toPad: DOMMatrix };
/**
 * `input` is what the API was sent, and gives the same reading again. A page that sent another says so.
 */
export type Result<Fetched> = Fetched & { padToInput: DOMMatrix | null; input: object };

/** A new stroke far from the rest moves the frame over this long, or the maps would jump. */
const GLIDE_MS = 220;
/** A reading that waits longer than this for the weights says so. */
const QUIET_MS = 300;

export class Reader<Fetched extends { prediction: Prediction }> {
  #engine;
  #ask;
  #show;
  #fail;
  #request: InputRequest | null = null;
  /** The last that was sent. */
  #input: object = {};
  #task = new LatestTask();
  #confirming = new LatestTask();
  #shown: Result<Fetched> | null = null;
  /** The placement of the drawing as last shown. */
  #placement: number[] | null = null;
  #glide: { from: number[]; start: number } | null = null;
  /** Where a drawing lay when this stroke was its last. */
  #placements: WeakMap<Stroke, number[] | null> = new WeakMap();

  constructor(
    engine: Engine,
    ask: (input: object) => Promise<Fetched>,
    show: (result: Result<Fetched>, request: InputRequest) => void,
    fail: (error: unknown) => void,
  ) {
    this.#ask = ask;
    this.#engine = engine;
    this.#show = show;
    this.#fail = fail;
  }

  read(request: InputRequest) {
    // A new stroke can land far from the rest, and move the frame a long way at once.
    const added = request.scene.strokes.length - (this.#request?.scene.strokes.length ?? 0);
    if (added === 1 && this.#placement && !reducedMotion.matches) {
      this.#glide = { from: this.#placement, start: performance.now() };
    } else if (added) {
      this.#glide = null;
    }
    this.#request = request;
    this.#task.run(
      async () => {
        const timer = setTimeout(() => this.#sayIfLoading(), QUIET_MS);
        this.#shown = await this.#fetch(request).finally(() => clearTimeout(timer));
        setFrameOnShow(!!request.camera);
        this.#show(this.#shown, request);
        this.#engine.prepare();
        if (this.#glide && !this.#task.isBehind) await nextFrame().then(() => this.readAgain());
      },
      (error) => {
        this.#glide = this.#shown = null;
        this.#fail(error);
      },
    );
  }

  /** Shows another answer for the same input, unless it fails or the pad has changed by then. */
  confirm(ask: (input: object) => Promise<Fetched>) {
    const request = this.#request;
    const confirm = async () => {
      await this.finished();
      const shown = this.#shown;
      if (!request || !shown || request !== this.#request || this.#task.isBusy) return;
      const fetched = await ask(shown.input).catch(() => null);
      if (fetched && shown === this.#shown && !this.#task.isBusy)
        this.#show({ ...shown, ...fetched }, request);
    };
    this.#confirming.run(confirm, this.#fail);
  }

  /** Resolves once the newest input has been read, or has failed to be. */
  finished() {
    return this.#task.finished();
  }

  /** The input is the same, but something else is wanted of it. */
  readAgain() {
    if (this.#request) this.read(this.#request);
  }

  /** The maps on show are those of an earlier input, and must not pass for this one's. */
  #sayIfLoading() {
    if (this.#engine.isWaiting()) this.#fail(new Refusal(_("Loading the network…")));
  }

  async #fetch({
    scene: { picture, strokes },
    fit,
    camera,
  }: InputRequest): Promise<Result<Fetched>> {
    if (camera || picture || fit !== "ink") this.#placement = this.#glide = null;
    if (camera) return this.#fetchFrame(camera(), fit);
    if (picture) return this.#fetchPicture(picture, strokes, fit);
    const placement = fit === "ink" ? await this.#steadyPlacement(strokes) : null;
    const reading = await this.#send({ strokes, fit, placement: placement ?? undefined });
    const used = reading.prediction.placement;
    if (fit === "ink") {
      this.#placement = used;
      if (!placement && strokes.length) this.#placements.set(strokes[strokes.length - 1], used);
    }
    return { ...reading, padToInput: used && new DOMMatrix(used) };
  }

  /** An input that has not changed stays the same object, which spares the inspector a request. */
  async #send(unedited: object) {
    const given = { ...unedited, edits: this.#request?.edits };
    if (!isEqual(given, this.#input)) this.#input = given;
    const input = this.#input;
    return { input, ...(await this.#ask(input)) };
  }

  /** The placement to ask for, or null to let the engine centre the ink. */
  async #steadyPlacement(strokes: Stroke[]): Promise<number[] | null> {
    const inked = strokes.slice(0, strokes.findLastIndex((stroke) => !stroke.erase) + 1);
    const glide = this.#glide;
    const progress = glide ? (performance.now() - glide.start) / GLIDE_MS : 1;
    const isErasing = inked.length < strokes.length;
    if (isErasing || !inked.length || progress >= 1) this.#glide = null;
    if (isErasing && inked.length) return this.#centring(inked);
    if (!glide || !this.#glide) return null;
    const goal = await this.#centring(inked);
    return (
      goal?.map((value, i) => glide.from[i] + (value - glide.from[i]) * eased(progress)) ?? null
    );
  }

  async #centring(strokes: Stroke[]) {
    const last = strokes[strokes.length - 1];
    if (!this.#placements.has(last)) {
      this.#placements.set(last, (await this.#engine.predict({ strokes })).placement);
    }
    return this.#placements.get(last) ?? null;
  }

  async #fetchFrame({ frame, toPad }: OnPad, fit: Fit): Promise<Result<Fetched>> {
    setFrameOnShow(true);
    const reading = await this.#send({ frame, fit });
    const { placement } = reading.prediction;
    return {
      ...reading,
      padToInput: placement && new DOMMatrix(placement).multiply(toPad.inverse()),
    };
  }

  /** @param strokes the eraser's */
  async #fetchPicture(picture: Picture, strokes: Stroke[], fit: Fit): Promise<Result<Fetched>> {
    const { sample, toPad } = picture;
    const fromPad = (placement: number[] | null) =>
      placement && new DOMMatrix(placement).multiply(toPad.inverse());
    if (sample && !strokes.length) {
      const reading = await this.#send({ sample, fit });
      return { ...reading, padToInput: fromPad(reading.prediction.placement) };
    }
    const { input, placement } = await picture.copy(fit);
    const padToInput = fromPad(placement);
    const retouch = padToInput ? strokes.map((stroke) => transformed(stroke, padToInput)) : [];
    const reading = await this.#send({
      ...(sample ? { sample, fit } : input),
      retouch: retouch.length ? retouch : undefined,
    });
    return { ...reading, padToInput };
  }
}

function transformed({ points, width, erase }: Stroke, { a, b, c, d, e, f }: DOMMatrix): Stroke {
  return {
    erase,
    width: width * Math.sqrt(Math.abs(a * d - b * c)),
    points: points.map(([x, y]) => [a * x + c * y + e, b * x + d * y + f]),
  };
}
