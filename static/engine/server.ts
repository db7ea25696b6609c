/** The engine that asks the server's API. */

import type { Tensor } from "../common/arrays.ts";
import { NeedsServer } from "../common/errors.ts";
import { loadable, location } from "../common/host.ts";
import { call, callWithProgress, parse } from "../common/http.ts";
import type { Progress } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import { requireNoFrame } from "./frame.ts";
import { foolByAsking } from "./network/fooling.ts";
import { rangeOf } from "./range.ts";
import { readSafetensors } from "./safetensors.ts";
import { site } from "./site.ts";
import type { FilterMaps, Query, Remote } from "./types.ts";

export function serverEngine(model: string): Remote {
  const base = `api/v1/models/${encodeURIComponent(model)}`;
  const sampleUrl = (id: string) => `${base}/samples/${encodeURIComponent(id)}`;
  /** The model's own, if it has data. */
  let usualFit: string | undefined;
  return {
    async graph() {
      const graph = await json(base);
      usualFit = graph.data && graph.fit;
      return graph;
    },
    card: () => json(`${base}/card`),
    run: () => json(`${base}/run`),
    samples: async () => (await json(`${base}/samples?featured=true`)).samples,
    sampleUrl: (id) => loadable(sampleUrl(id)),
    sample: (id) => file(sampleUrl(id)),
    async fitted(picture) {
      const { tensors, metadata } = await arrays(
        `${base}/activations`,
        { layers: "input" },
        picture,
      );
      const { placement } = JSON.parse(metadata.prediction);
      return { ...(tensors.get("input") as Tensor), placement };
    },
    async weight(layer, index, step, input) {
      sendable(input);
      const part = index === undefined ? "weights" : `filters/${index}`;
      const { tensors } = await arrays(`${base}/layers/${layer}/${part}`, { step });
      return tensors.get("weight") as Tensor;
    },
    // Asked for no fit, the server prepares a picture like one of the user's data as it does those.
    copy: (input, fit) =>
      json(`${base}/input${fit === usualFit ? "" : `?fit=${fit}`}`, input, true),
    predict: (input) => json(`${base}/predict`, input),
    async activations(input, query) {
      const { tensors, metadata } = await arrays(`${base}/activations`, query, input);
      const { prediction, channels = "{}" } = metadata;
      return { tensors, prediction: JSON.parse(prediction), channels: JSON.parse(channels) };
    },
    async gradients(input, query) {
      const { tensors, metadata } = await arrays(`${base}/gradients`, query, input);
      return { tensors, loss: Number(metadata.loss) };
    },
    histogram: (layer, input) => json(`${base}/layers/${layer}/histogram`, input),
    working: (layer, unit, input) => json(`${base}/layers/${layer}/working?unit=${unit}`, input),
    async filterMaps(layer, index, input, query) {
      const path = `${base}/layers/${layer}/filters/${index}/maps`;
      const { tensors, metadata } = await arrays(path, query, input);
      const firstChannel = Number(metadata.first_channel);
      return { ...Object.fromEntries(tensors), firstChannel } as FilterMaps;
    },
    async patches(layer, index, side) {
      const url = `${base}/layers/${layer}/patches/${index}?max_size=${side}`;
      return (await json(url, undefined, true)).patches;
    },
    moved: (input, query) => json(address(`${base}/moved`, query), input),
    shifts: withProgress(`${base}/shifts`),
    attribution: withProgress(`${base}/attribution`),
    fool: (input, ...rest) => foolByAsking(serverEngine(model), sendable(input), ...rest),
    accuracy: withProgress(`${base}/accuracy`),
    preferred: (layer, index, query, progress) =>
      withProgress(`${base}/layers/${layer}/filters/${index}/preferred`)({}, query, progress),
    surveyed: (route, query, progress) =>
      withProgress(`${base}/${route}`)(undefined, query, progress),
    url: (path) => new URL(forThisPage(base + path), location.href).href,
    file: (path, input) => file(base + path, input, true),

    async picture(image, side) {
      const request = { image, size: 1, max_size: side };
      const { tensors } = await arrays("api/v1/playground/pool", { dtype: "uint8" }, request, true);
      return tensors.get("output") as Tensor;
    },
    parse: (text) => json("api/v1/playground/parse", { text }),
    study: (name) => json(`api/v1/studies/${name}`),
  };
}

/** Every body passes here. What is refused is left to the page's engine, once that has loaded. */
function sendable<T extends object | undefined>(input: T): T {
  requireNoFrame(input);
  if (!input || !("updates" in input)) return input;
  throw new NeedsServer(_("The server does not have the steps that you took. Undo them first."));
}

/**
 * With the page's range, and with its step, so that a growing run never mixes into what it shows.
 * @param url of one of the API's routes
 */
function forThisPage(url: string) {
  const [model, route] = url.split(/[/?]/).slice(3);
  if (route === "run") return url;
  const takesStep = model === "custom" && !/^(samples|history)$/.test(route);
  const step = takesStep && !/[?&]step=/.test(url) ? site.run?.step : null;
  const given = Object.entries({ range: rangeOf(model), step }).filter(([, one]) => one != null);
  const query = given.map((pair) => pair.join("=")).join("&");
  return query ? `${url}${url.includes("?") ? "&" : "?"}${query}` : url;
}

const ask: typeof call = (url, input, isLong) => call(forThisPage(url), sendable(input), isLong);

const json = async (...request: Parameters<typeof call>) => parse(await ask(...request));

const file = async (...request: Parameters<typeof call>) => new Blob([await ask(...request)]);

const arrays = async (
  path: string,
  query?: Query,
  input?: object,
  isLong?: boolean,
): Promise<ReturnType<typeof readSafetensors>> =>
  readSafetensors(await ask(address(path, { format: "safetensors", ...query }), input, isLong));

const withProgress =
  (path: string): ((input: object | undefined, query: Query, progress: Progress) => Promise<any>) =>
  async (input, query, progress) =>
    callWithProgress(
      forThisPage(address(path, { ...query, progress: "true" })),
      sendable(input),
      progress,
    );

function address(path: string, query: Query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `${path}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}
