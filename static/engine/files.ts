/** In an export, these files stand in for the server. What they do not hold is left to the page. */

import { folded, split, type Tensor } from "../common/arrays.ts";
import { isEqual } from "../common/equal.ts";
import { NeedsServer } from "../common/errors.ts";
import { call, download, parse, siteUrl } from "../common/http.ts";
import { once } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import { digitPicture } from "./digits.ts";
import { rangeOf } from "./range.ts";
import { readSafetensors } from "./safetensors.ts";
import type { Exported } from "./site.ts";
import type { Reading, Remote } from "./types.ts";

type Opening = Reading & { input: object; placements: Record<string, number[] | null> };

export function filesEngine(model: string, { folder, samples, patches }: Exported): Remote {
  const range = rangeOf(model);
  const own = range ? `${model}/${range.replace("..", "to")}` : model;
  const url = (path: string) => siteUrl(`${folder}/${path}`);
  const json = async (path: string) => parse(await call(url(path)));
  /** The first sample's maps and the kernels, which can be shown before all the weights have come. */
  const openingFile = once(async (): Promise<Opening> => {
    const file = await call(url(`models/${own}/opening.safetensors`), undefined, true);
    const { tensors, metadata } = readSafetensors(file);
    return { tensors, ...JSON.parse(metadata.opening) };
  });
  return {
    graph: () => json(`models/${own}/graph.json`),
    card: () => json(`models/${own}/card.json`),
    samples: () => json(`models/${own}/samples.json`),
    sampleUrl: async (id) =>
      samples[id] ? url(`samples/${samples[id]}`) : URL.createObjectURL(await digitPicture(id)),
    sample: async (id) =>
      samples[id] ? new Blob([await call(url(`samples/${samples[id]}`))]) : digitPicture(id),
    async fitted({ sample, fit }) {
      const { tensors, placements } = await openingFile();
      // A user's own picture is the same whatever the fit.
      const key = `${sample} any` in placements ? `${sample} any` : `${sample} ${fit}`;
      const number = Object.keys(placements).indexOf(key);
      if (number < 0) return refuse();
      const path = `models/${own}/inputs/${number}.safetensors`;
      const file = number
        ? readSafetensors(await call(url(path), undefined, true)).tensors
        : tensors;
      return { ...(file.get("input") as Tensor), placement: placements[key] };
    },
    async weight(layer, index, step, input) {
      const isWhole = index === undefined && step === undefined && !(input && "updates" in input);
      return (isWhole && (await openingFile()).tensors.get(`${layer} weight`)) || refuse();
    },
    async activations(input, query) {
      if (query?.layers || !("sample" in input)) return refuse();
      const reading = await openingFile();
      return isEqual(input, reading.input) ? reading : refuse();
    },
    async winners(layer, index) {
      const samples = await json(`models/${own}/samples.json`);
      const { shape, values } = readSafetensors(await download(patches[own])).tensors.get(
        layer,
      ) as Tensor;
      const rows = folded([...split(values, shape[0])[index]], shape.slice(1));
      return rows.map(([number, place, value]) => ({ ...samples[number], place, value }));
    },
    study: (name) => json(`studies/${name}.json`),
    async parse() {
      throw new NeedsServer(
        _(
          "This copy reads only plain numbers, in rows of equal length or in brackets. For other text, run: convscope serve",
        ),
      );
    },
    copy: refuse,
    predict: refuse,
    gradients: refuse,
    histogram: refuse,
    working: refuse,
    filterMaps: refuse,
    patches: refuse,
    moved: refuse,
    shifts: refuse,
    attribution: refuse,
    fool: refuse,
    accuracy: refuse,
    preferred: refuse,
    surveyed: refuse,
    run: refuse,
    picture: refuse,
    file: refuse,
    url: () => "",
  };
}

async function refuse(): Promise<never> {
  throw new NeedsServer(_("This needs the server. Run: convscope serve"));
}
