/** The engine that works everything out in the page, from one network's file. */

import { folded, sizeOf, sum } from "../common/arrays.ts";
import { NeedsServer, Refusal } from "../common/errors.ts";
import { once, type Progress } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import type { Accuracy } from "./api.d.ts";
import { sampleDigit } from "./digits.ts";
import { samplesOf } from "./fashion.ts";
import type { Frame } from "./frame.ts";
import { inWorker, type Job } from "./jobs.ts";
import { Answers, type Changes, type Trial } from "./network/answers.ts";
import { type Network, readNetwork } from "./network/network.ts";
import { patchesOf } from "./network/patches.ts";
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
type Input = Changes & {
  strokes?: Stroke[];
  tensor?: number[][][];
  frame?: Frame;
  sample?: string;
  image?: string;
  fit?: Fit;
  placement?: number[];
  retouch?: Stroke[];
  transform?: Transform;
};

/** A larger upload is reduced until its longer side is within this. */
const WORKING_SIDE = 800;

/** A network within these takes a few milliseconds, and so runs between the pen and the next frame. */
const IN_A_FRAME = { multiplyAdds: 40_000_000, values: 300_000 };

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
): Computing & { prepare: () => Promise<void> } {
  const stored = readNetwork(file);
  const { mean, std, bgr, layers } = graph ?? stored;
  const trained = { ...stored, mean, std, bgr, layers } as Network;
  const { fit, invert, transpose, clothes, photo } = trained;
  /** All that fitting a picture needs, which is little to send. */
  const spec = { fit, mean, std, bgr, invert, transpose, clothes, photo, layers: [layers[0]] };
  const photoSide = Math.max(WORKING_SIDE, 5 * Math.max(...layers[0].shape));
  const ask = asking(trained);
  const trials: WeakMap<Input, Trial> = new WeakMap();
  /** That of the network without edits. */
  let usualAccuracy: Accuracy | undefined;

  async function trialOf(given: Input): Promise<Trial> {
    const trial = trials.get(given) ?? { input: await stillOf(given), changes: changesIn(given) };
    trials.set(given, trial);
    return trial;
  }

  /** What the network receives, before any transform. */
  async function stillOf(input: Input): Promise<Fitted> {
    const { strokes, tensor, retouch, frame } = input;
    if (frame) return inWorker("fromFrame", [spec, frame.pixels, input.fit]);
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
    prepare: () => ask("prepare", []),
    weight: (layer, index, _step, input = {}) => ask("weight", [changesIn(input), layer, index]),
    async copy(picture, fit) {
      const fitted =
        picture instanceof Blob
          ? fromPicture(
              trained,
              await decode(picture, fit === "ink" ? WORKING_SIDE : photoSide),
              fit,
            )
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
    predict: async (input) => ask("predict", [await trialOf(input)]),
    activations: async (input, query) => ask("activations", [await trialOf(input), query]),
    gradients: async (input, query) => ask("gradients", [await trialOf(input), query]),
    histogram: async (name, input) => ask("histogram", [await trialOf(input), name]),
    working: async (name, unit, input) => ask("working", [await trialOf(input), name, unit]),
    filterMaps: async (name, index, input, query) =>
      ask("filterMaps", [await trialOf(input), name, index, query]),
    patches: async (name, index, side) =>
      patchesOf(
        trained,
        (await remote.winners?.(name, index)) ?? [],
        { name, index, side },
        (sample) => stillOf({ sample }),
      ),
    moved: async (input: Input, { layers }) =>
      ask("moved", [await trialOf(input), input.transform ?? {}, String(layers).split(",")]),
    shifts: async (input: Input, query, progress) =>
      ask("shifts", [await trialOf(input), input.transform ?? {}, query], progress),
    attribution: async (input, query, progress) =>
      ask("attribution", [await trialOf(input), query], progress),
    fool: async (input, aim, progress) => ask("fool", [await trialOf(input), aim], progress),
    async accuracy(input: Input, _query, progress) {
      const run = async () =>
        ask("accuracy", [changesIn(input), await samplesOf(trained)], progress);
      if (input.edits?.length || input.updates) return run();
      usualAccuracy ??= await run();
      return usualAccuracy;
    },
  };
}

const changesIn = ({ edits, updates }: Input): Changes => ({ edits, updates });

type Answer<Name extends keyof Answers> =
  ReturnType<Answers[Name]> extends Job<infer Result> ? Result : ReturnType<Answers[Name]>;

let networksSent = 0;

/** Long work goes to the worker, and so does all work on a network that does not fit in a frame. */
function asking(network: Network) {
  const { layers } = network;
  const isQuick =
    sum(layers.map((layer) => layer.multiply_adds ?? 0)) <= IN_A_FRAME.multiplyAdds &&
    sum(layers.map(({ shape }) => sizeOf(shape))) <= IN_A_FRAME.values;
  const here = new Answers(network);
  const key = networksSent++;
  const send = once(() => inWorker("keep", [key, network]));
  return async <Name extends keyof Answers>(
    name: Name,
    given: Parameters<Answers[Name]>,
    progress?: Progress,
  ): Promise<Answer<Name>> => {
    if (isQuick && !progress) return (here[name] as any)(...given);
    await send();
    return inWorker("answer", [key, name, given], progress);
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
