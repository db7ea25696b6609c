/** The engine that works everything out in the page, from one network's file. */

import { folded, sum, type Tensor } from "../common/arrays.ts";
import { NeedsServer, Refusal } from "../common/errors.ts";
import { _ } from "../common/text.ts";
import type { Accuracy } from "./api.d.ts";
import { sampleDigit, sampleDigits } from "./digits.ts";
import { inWorker } from "./jobs.ts";
import { histogramOf } from "./network/histogram.ts";
import { gradientsOf, type Update, updated } from "./network/loss.ts";
import { moved } from "./network/moves.ts";
import { narrowed } from "./network/narrowing.ts";
import {
  type Edit,
  edited,
  layerOf,
  type Network,
  outputOf,
  read,
  readNetwork,
  stepOf,
  weightsOf,
} from "./network/network.ts";
import { patchesOf } from "./network/patches.ts";
import { channelOf, filterMapsOf, workingOf } from "./network/working.ts";
import type { Step } from "./ops/types.ts";
import { decode } from "./pictures/decode.ts";
import type { Fitted } from "./pictures/fit.ts";
import {
  fromDigit,
  fromPicture,
  fromStrokes,
  fromTensor,
  retouched,
  type Transform,
} from "./pictures/input.ts";
import type { Stroke } from "./pictures/strokes.ts";
import type { Computing, Fit, Graph, Remote } from "./types.ts";

/** As the API takes it. */
type Input = {
  strokes?: Stroke[];
  tensor?: number[][][];
  sample?: string;
  image?: string;
  fit?: Fit;
  placement?: number[];
  retouch?: Stroke[];
  transform?: Transform;
  edits?: Edit[];
  updates?: Update[];
};

/** A larger upload is reduced until its longer side is within this. */
const WORKING_SIDE = 800;

/** Pictures as a model receives them, which all its snapshots share. */
const fittedPictures: Map<string, Fitted> = new Map();

/**
 * @param remote it knows the samples, and cleans photos
 * @param graph for another range than the file's
 */
export function pageEngine(
  file: ArrayBuffer,
  remote: Pick<Remote, "fitted" | "winners">,
  graph?: Graph,
): Computing {
  const stored = readNetwork(file);
  const { mean, std, bgr, layers } = graph ?? stored;
  const trained = { ...stored, mean, std, bgr, layers } as Network;
  const readings: WeakMap<Input, { network: Network } & ReturnType<typeof read>> = new WeakMap();
  /** That of the network without edits. */
  let usualAccuracy: Accuracy | undefined;

  const networkFor = ({ edits, updates = [] }: Input) =>
    edited(updated(trained, updates, edits), edits);

  async function readingOf(input: Input) {
    const known = readings.get(input);
    if (known) return known;
    const network = networkFor(input);
    const reading = { network, ...read(network, await stillOf(input)) };
    readings.set(input, reading);
    return reading;
  }

  async function stepFor(name: string, input: Input): Promise<Step> {
    const { network, run } = await readingOf(input);
    if (outputOf(run, name).values.every(Number.isFinite))
      return stepOf(network, run, layerOf(network, name));
    throw new Refusal(_("On this input, layer %(name)s overflows or is undefined.", { name }));
  }

  /** What the network receives, before any transform. */
  async function stillOf(input: Input) {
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

  async function fittedPicture({ sample, image, fit = trained.fit }: Input) {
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
    async weight(layer, index, _step, { updates = [], edits }: Input = {}) {
      const weight = weightsOf(updated(trained, updates, edits), layer).weight as Tensor;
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
      return histogramOf((y as Tensor).values, layer);
    },
    working: async (name, unit, input) =>
      workingOf(trained.layers, await stepFor(name, input), unit),
    filterMaps: async (name, index, input, query) =>
      filterMapsOf(trained.layers, await stepFor(name, input), index, query ?? {}),
    patches: async (name, index, side) =>
      patchesOf(
        trained,
        (await remote.winners?.(name, index)) ?? [],
        { name, index, side },
        (sample) => stillOf({ sample }),
      ),
    moved: async (input: Input, { layers }) =>
      moved(
        networkFor(input),
        await stillOf(input),
        input.transform ?? {},
        String(layers).split(","),
      ),
    shifts: async (input: Input, query, progress) =>
      inWorker(
        "shifts",
        [networkFor(input), await stillOf(input), input.transform, query],
        progress,
      ),
    attribution: async (input: Input, query, progress) =>
      inWorker("attribution", [networkFor(input), await stillOf(input), query], progress),
    async accuracy(input: Input, _query, progress) {
      const run = async (): Promise<Accuracy> =>
        inWorker("accuracy", [networkFor(input), await sampleDigits()], progress);
      if (input.edits?.length || input.updates) return run();
      usualAccuracy ??= await run();
      return usualAccuracy;
    },
  };
}

function requireWithinLimits({ limits }: Network, strokes: Stroke[]) {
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
