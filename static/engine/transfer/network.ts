/** MobileNet with its new last layer, as one network: its file for Explore, and that file's engine. */

import { folded, sum } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { download } from "../../common/http.ts";
import { peakOfMaps } from "../../common/outliers.ts";
import { _ } from "../../common/text.ts";
import { inWorker } from "../jobs.ts";
import { layerOf, type Network, readNetwork } from "../network/network.ts";
import { pageEngine } from "../page.ts";
import { networkFileOf } from "../site.ts";
import { safetensorsOf } from "../training/writing.ts";
import type { Engine } from "../types.ts";
import { BASE } from "./features.ts";
import { type Learned, lastLayerOf } from "./learning.ts";
import { inputOf, type Square } from "./square.ts";

/** The model id of whatever was last opened from the user's photos. */
export const TRANSFERRED = "your-photos";

export async function joined(learned: Learned, classes: string[]): Promise<Network> {
  const base = readNetwork(await download(networkFileOf(BASE)));
  const { weight, bias } = lastLayerOf(learned);
  const { logits } = base;
  const parameters = new Map(base.parameters);
  parameters.set(`${logits}.weight`, weight);
  parameters.set(`${logits}.bias`, bias);
  const count = classes.length;
  const size = weight.values.length;
  const layers = base.layers.map((layer) => {
    if (!layer.per_class) return layer;
    if (layer.name !== logits)
      return { ...layer, shape: [count], dense_parameters: (count + 1) * count };
    return {
      ...layer,
      shape: [count],
      weight_shape: weight.shape,
      weight_peak: peakOfMaps(weight.values, 1),
      parameters: size + count,
      dense_parameters: size + count,
      multiply_adds: size,
    };
  });
  // The camera's frames keep their whole square too.
  const photo = { share: 1, cubic: true };
  return { ...base, id: TRANSFERRED, classes, layers, parameters, photo };
}

export const fileOf = (network: Network) =>
  safetensorsOf(network.parameters, { network: { ...network, parameters: undefined } });

/** @param base MobileNet's, which is asked only for its sample photos */
export function transferredEngine(file: ArrayBuffer, base: Engine): Engine {
  const network = readNetwork(file);
  const graph = { ...network, parameters: sum(network.layers.map((layer) => layer.parameters)) };
  const fitted = async (photo: Blob) => {
    const square: Square = await inWorker("squareOf", [photo]);
    return { ...inputOf(square), placement: square.placement };
  };
  const page = pageEngine(file, {
    async fitted({ sample, fit }) {
      if (fit !== graph.fit) return base.fitted({ sample, fit });
      return fitted(await base.sample(String(sample)));
    },
  });
  return {
    ...base,
    ...page,
    graph: async () => graph,
    async copy(picture, fit) {
      if (!(picture instanceof Blob) || fit !== graph.fit) return page.copy(picture, fit);
      const { values, shape, placement } = await fitted(picture);
      return { placement, input: { tensor: folded([...values], shape) } };
    },
    // The frozen layers are MobileNet's own, and so are the patches that excite them.
    async patches(layer, ...rest) {
      if (!layerOf(network, layer).per_class) return base.patches(layer, ...rest);
      throw new Refusal(_("The Train page shows what each of your classes goes by."));
    },
    prepare() {},
    // No server has this network, so none is asked to confirm a reading.
    isInPage: () => false,
  };
}
