/** The engine that works everything out in the page, from one network's file. */

import { folded, sum } from "../common/arrays.js";
import { NeedsServer, Refusal } from "../common/errors.js";
import { _ } from "../common/text.js";
import { sampleDigit, sampleDigits } from "./digits.js";
import { inWorker } from "./jobs.js";
import { histogramOf } from "./network/histogram.js";
import { gradientsOf, updated } from "./network/loss.js";
import { moved } from "./network/moves.js";
import { narrowed } from "./network/narrowing.js";
import {
  edited,
  layerOf,
  outputOf,
  read,
  readNetwork,
  stepOf,
  weightsOf,
} from "./network/network.js";
import { patchesOf } from "./network/patches.js";
import { channelOf, filterMapsOf, workingOf } from "./network/working.js";
import { decode } from "./pictures/decode.js";
import { fromDigit, fromPicture, fromStrokes, fromTensor, retouched } from "./pictures/input.js";

/** @import {Tensor} from "../common/arrays.js" */
/** @import {Computing, Fit, Remote} from "./engine.js" */
/** @import {Edit, Network} from "./network/network.js" */
/** @import {Fitted} from "./pictures/fit.js" */
/** @import {Transform} from "./pictures/input.js" */
/** @import {Stroke} from "./pictures/strokes.js" */

/**
 * As the API takes it.
 * @typedef {{strokes?: Stroke[], tensor?: number[][][], sample?: string, image?: string, fit?: Fit,
 *   placement?: number[], retouch?: Stroke[], transform?: Transform, edits?: Edit[],
 *   updates?: import("./network/loss.js").Update[]}} Input
 */

/** A larger upload is reduced until its longer side is within this. */
const WORKING_SIDE = 800;

/** @type {Map<string, Fitted>} pictures as a model receives them, which all its snapshots share */
const fittedPictures = new Map();

/**
 * @param {ArrayBuffer} file
 * @param {Pick<Remote, "fitted" | "winners">} remote it knows the samples, and cleans photos
 * @param {import("./engine.js").Graph} [graph] for another range than the file's
 * @returns {Computing}
 */
export function pageEngine(file, remote, graph) {
  const stored = readNetwork(file);
  const { mean, std, bgr, layers } = graph ?? stored;
  const trained = /** @type {Network} */ ({ ...stored, mean, std, bgr, layers });
  /** @type {WeakMap<Input, {network: Network} & ReturnType<typeof read>>} */
  const readings = new WeakMap();
  /** @type {any} that of the network without edits */
  let usualAccuracy;

  /** @param {Input} input */
  const networkFor = ({ edits, updates = [] }) => edited(updated(trained, updates, edits), edits);

  /** @param {Input} input */
  async function readingOf(input) {
    const known = readings.get(input);
    if (known) return known;
    const network = networkFor(input);
    const reading = { network, ...read(network, await stillOf(input)) };
    readings.set(input, reading);
    return reading;
  }

  /** @type {(name: string, input: Input) => Promise<import("./ops/ops.js").Step>} */
  async function stepFor(name, input) {
    const { network, run } = await readingOf(input);
    if (outputOf(run, name).values.every(Number.isFinite))
      return stepOf(network, run, layerOf(network, name));
    throw new Refusal(_("On this input, layer %(name)s overflows or is undefined.", { name }));
  }

  /**
   * What the network receives, before any transform.
   * @param {Input} input
   */
  async function stillOf(input) {
    const { strokes, tensor, retouch } = input;
    requireWithinLimits(trained, [...(strokes ?? []), ...(retouch ?? [])]);
    const fitted = strokes
      ? fromStrokes(trained, strokes, input.fit, input.placement)
      : tensor
        ? fromTensor(trained, {
            shape: trained.layers[0].shape,
            values: Float32Array.from(tensor.flat(2)),
          })
        : await fittedPicture(input);
    return retouch ? retouched(trained, fitted, retouch) : fitted;
  }

  /** @param {Input} input */
  async function fittedPicture({ sample, image, fit = trained.fit }) {
    const key = [trained.id, fit, sample ?? image].join();
    const fitted =
      fittedPictures.get(key) ??
      (await remote.fitted({ sample, image, fit }).catch(async (error) => {
        if (!(error instanceof NeedsServer) || !sample) throw error;
        return fromDigit(trained, (await sampleDigit(sample)).levels, fit);
      }));
    fittedPictures.set(key, fitted);
    return fitted;
  }

  return {
    async weight(layer, index, _step, /** @type {Input} */ { updates = [], edits } = {}) {
      const weight = /** @type {Tensor} */ (
        weightsOf(updated(trained, updates, edits), layer).weight
      );
      return index === undefined ? weight : channelOf(weight, index);
    },
    async copy(picture, fit) {
      const fitted =
        picture instanceof Blob
          ? fromPicture(trained, await decode(picture, WORKING_SIDE), fit)
          : await stillOf({ ...picture, fit });
      if (!fitted) {
        throw new NeedsServer(
          _(
            "This copy reads only a clean picture on plain paper. For a photo, run: convscope serve",
          ),
        );
      }
      return {
        placement: fitted.placement,
        input: { tensor: folded([...fitted.values], fitted.shape) },
      };
    },
    predict: async (input) => (await readingOf(input)).prediction,
    async activations(input, query) {
      const { run, prediction } = await readingOf(input);
      const entries = query?.layers ? String(query.layers).split(",") : [...run.keys()];
      return { prediction, ...narrowed(run, entries) };
    },
    async gradients(input, { label, layers }) {
      const { network, run } = await readingOf(input);
      const { loss, grads, weights } = gradientsOf(network, run, Number(label));
      const entries = layers ? String(layers).split(",") : [...grads.keys()];
      const parts = entries.flatMap((entry) => {
        const [name, channels = ""] = entry.split(":");
        const own = [`${name}.weight`, `${name}.bias`].filter((key) => weights.has(key));
        const learned = narrowed(
          weights,
          own.map((key) => `${key}:${channels}`),
        );
        return [...narrowed(grads, [entry]).tensors, ...learned.tensors];
      });
      return { loss, tensors: new Map(parts) };
    },
    async histogram(name, input) {
      const { layer, y } = await stepFor(name, input);
      return histogramOf(/** @type {Tensor} */ (y).values, layer);
    },
    working: async (name, unit, input) =>
      workingOf(trained.layers, await stepFor(name, input), unit),
    filterMaps: async (name, index, input, query) =>
      filterMapsOf(trained.layers, await stepFor(name, input), index, query ?? {}),
    patches: async (name, index, side) =>
      patchesOf(
        trained,
        /** @type {any} */ (await remote.winners?.(name, index)),
        { name, index, side },
        (sample) => stillOf({ sample }),
      ),
    moved: async (/** @type {Input} */ input, { layers }) =>
      moved(
        networkFor(input),
        await stillOf(input),
        input.transform ?? {},
        String(layers).split(","),
      ),
    shifts: async (/** @type {Input} */ input, query, progress) =>
      inWorker(
        "shifts",
        [networkFor(input), await stillOf(input), input.transform, query],
        progress,
      ),
    attribution: async (/** @type {Input} */ input, query, progress) =>
      inWorker("attribution", [networkFor(input), await stillOf(input), query], progress),
    async accuracy(/** @type {Input} */ input, _query, progress) {
      const run = async () =>
        inWorker("accuracy", [networkFor(input), await sampleDigits()], progress);
      if (input.edits?.length || input.updates) return run();
      usualAccuracy ??= await run();
      return usualAccuracy;
    },
  };
}

/** @type {(network: Network, strokes: Stroke[]) => void} */
function requireWithinLimits({ limits }, strokes) {
  if (
    strokes.length <= limits.strokes &&
    sum(strokes.map(({ points }) => points.length)) <= limits.points
  )
    return;
  throw new Refusal(
    _(
      "A drawing may have %(strokes)s strokes and %(points)s points at most; clear it or send fewer.",
      limits,
    ),
  );
}
