/** A trained network on its way to Explore: its file, and the engine that reads that. */

import { sum } from "../../common/arrays.ts";
import { peakOfMaps } from "../../common/outliers.ts";
import { fashionPicture, fashionSamples, isFashion, samplesOf, withFashion } from "../fashion.ts";
import { inWorker } from "../jobs.ts";
import { readNetwork, weightsOf } from "../network/network.ts";
import { forward, outputOf } from "../network/pass.ts";
import { pageEngine } from "../page.ts";
import { fromDigit } from "../pictures/input.ts";
import type { Engine } from "../types.ts";
import { drawingOf } from "./examples.ts";
import { networkIn, type Run } from "./run.ts";
import { safetensorsOf } from "./writing.ts";

/** The model id of whatever was last opened from the Train page. */
export const TRAINED = "yours";
/** Of the file in which the browser keeps that model. */
export const keptNameOf = (model: string) => (model === TRAINED ? "network" : `network ${model}`);
const VERSION = 1;
const TYPICAL = 25;

/**
 * In the form in which the server sends a network to the page.
 * @param limits on a drawing
 */
export async function networkFile(run: Run, limits: object) {
  const network = networkIn(run);
  // Typical inputs set the colour scales.
  const inputs =
    run.settings.data === "own"
      ? run.classes.flatMap(({ drawings }) => drawings.slice(0, 2).map(drawingOf))
      : (await samplesOf(network))
          .slice(0, TYPICAL)
          .map(({ levels }) => fromDigit(network, levels));
  const seen = inputs.map((input) => {
    const pass = forward(network, input);
    return network.layers.map(({ name, shape, fixed_scale: isFixed }) =>
      peakOfMaps(outputOf(pass, name).values, isFixed ? 1 : shape[0]),
    );
  });
  const layers = network.layers.map((layer, i) => {
    const peaks = seen.map((own) => own[i]).sort((a, b) => a - b);
    const { weight } = weightsOf(network, layer.name);
    return {
      ...layer,
      typical_peak: peaks[peaks.length >> 1],
      weight_peak: weight && peakOfMaps(weight.values, 1),
    };
  });
  const description = {
    ...network,
    layers,
    limits,
    id: TRAINED,
    parameters: sum(layers.map((layer) => layer.parameters)),
    reads_digits: run.settings.data === "digits",
  };
  return safetensorsOf(run.parameters, { network: description, version: VERSION });
}

/** @param base that of a model with the same input. It has the samples, and fits pictures. */
export function trainedEngine(file: ArrayBuffer, base: Engine): Engine {
  const network = readNetwork(file);
  const graph = { ...network, parameters: sum(network.layers.map((layer) => layer.parameters)) };
  const page = pageEngine(file, {
    fitted: async (picture) =>
      isFashion(picture.sample)
        ? fromDigit(network, (await fashionPicture(String(picture.sample))).levels)
        : base.fitted(picture),
    winners: async (layer, index) =>
      inWorker("winners", [network, await samplesOf(network), layer, index]),
  });
  return {
    ...withFashion(base),
    ...page,
    graph: async () => graph,
    samples: network.clothes ? async () => fashionSamples() : base.samples,
    copy: network.clothes ? page.copy : base.copy,
    prepare() {},
    // No server has this network, so none is asked to confirm a reading.
    isInPage: () => false,
  };
}
