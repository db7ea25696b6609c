/** A network as data: its description and its weights. */

import { sizeOf } from "../../common/arrays.ts";
import { fashionClasses } from "../fashion.ts";
import type { Layer, Variable } from "../ops/types.ts";
import type { PhotoRules } from "../pictures/photo.ts";
import { readSafetensors } from "../safetensors.ts";
import type { Graph } from "../types.ts";

type Window = Record<"size" | "stride" | "padding" | "dilation", number[]>;

/** What the server's `web/pages/networks.py` writes: the model's description, and these. */
interface Extras {
  /** By layer, its `parameters`. */
  uses: Record<string, { weight?: string; bias?: string }>;
  /** By layer, its receptive field on the input. */
  fields: Record<string, Window>;
  /** The page runs only a model in which a layer holds them. */
  logits: string;
  /** The layer that Grad-CAM weighs. */
  gradcam: string;
  /** Whether attribution uses coarser settings. */
  heavy: boolean;
  /** Of a colour model. */
  photo?: PhotoRules;
  limits: { strokes: number; points: number };
}

/** Plain data, so that it can be sent to a worker. */
export type Network = Omit<Graph, "layers" | "parameters"> &
  Extras & { layers: Layer[]; parameters: Map<string, Variable> };

export type Edit = { layer: string; filter: number; off?: boolean; weight?: any[] };

export function readNetwork(file: ArrayBuffer): Network {
  const { tensors, metadata } = readSafetensors(file);
  const network = { ...JSON.parse(metadata.network), parameters: tensors };
  // The file may have been written in another language.
  return network.clothes ? { ...network, classes: fashionClasses() } : network;
}

export const layerOf = ({ layers }: Network, name: string): Layer =>
  layers.find((layer) => layer.name === name) as Layer;

/** @param name of a layer */
export function weightsOf(
  { uses, parameters }: Pick<Network, "uses" | "parameters">,
  name: string,
) {
  const { weight = "", bias = "" } = uses[name] ?? {};
  return { weight: parameters.get(weight), bias: parameters.get(bias) };
}

/** A network with some filters changed. `network` stays as it is. */
export function edited(network: Network, edits: Edit[] = []): Network {
  if (!edits.length) return network;
  const parameters = new Map(network.parameters);
  const write = (key: string | undefined = "", filter: number, numbers?: number[]) => {
    let own = parameters.get(key);
    if (!own) return;
    if (own === network.parameters.get(key)) own = { ...own, values: own.values.slice() };
    const run = sizeOf(own.shape.slice(1));
    own.values.set(numbers ?? new Float32Array(run), filter * run);
    parameters.set(key, own);
  };
  for (const { layer, filter, off, weight } of edits) {
    write(network.uses[layer].weight, filter, weight?.flat(2));
    if (off) write(network.uses[layer].bias, filter);
  }
  return { ...network, parameters };
}
