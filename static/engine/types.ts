/** The one interface through which the views get their numbers, whoever works them out. */

import type { Tensor } from "../common/arrays.ts";
import type { Progress } from "../common/tasks.ts";
import type * as api from "./api.d.ts";

/** The description leaves out a field that would be null. */
export type Present<T> = { [K in keyof T]: NonNullable<T[K]> };
export type Layer = Present<api.LayerDescription>;
export type Graph = Omit<api.ModelDescription, "layers"> & {
  layers: Layer[];
  /** Whether it was trained in the page on Fashion-MNIST, and so has that data's samples and fit. */
  clothes?: boolean;
};
export type Fit = api.ModelDescription["fit"];
export type Sample = api.SampleSummary;
export type Prediction = api.Prediction;
export type Region = api.Region;
export type Histogram = api.Histogram;
export type Patch = api.Patch;
export type Copy = api.FittedInput & { input: { image?: string; tensor?: number[][][] } };
/**
 * `isOtherNetwork` says that the server's network is no longer the one that the page was given.
 * `channels` has those of each layer that was asked for its most active.
 */
export type Reading = {
  prediction: Prediction;
  tensors: Map<string, Tensor>;
  channels?: Record<string, number[]>;
  isOtherNetwork?: boolean;
};

/** Each kind reads its own fields, and knows the depth of its arrays. */
export type Working = Omit<
  Required<Present<api.Working>>,
  "inputs" | "weight" | "products" | "region"
> &
  Record<"inputs" | "weight" | "products", any[]> & { region: Region | null };
export type FilterMaps = Record<Exclude<keyof api.FilterMaps, "first_channel">, Tensor> & {
  firstChannel: number;
};

/** `size` is the most levels that a pixel may move. With null, it grows until the network is fooled. */
export type Aim = { target: number; size: number | null };
export interface Nudged {
  target: number;
  size: number;
  /** The most levels that any pixel did move. */
  moved: number;
  /** How many times the nudge is amplified in its picture. */
  gain: number;
  /** The input in whole levels, the nudge about grey, and the result, as the network receives them. */
  pictures: Tensor[];
  answers: Prediction[];
}

/** Where in the map, and how strongly. */
export type Winner = Sample & { place: number; value: number };
export type Query = Record<string, string | number | undefined>;

/**
 * What either the page or the server can work out. Each `input` and `query` is as the API takes it,
 * and docs/openapi.json gives each reply. An input may also have `updates`, the user's steps of
 * gradient descent, which only the page can take.
 */
export interface Computing {
  /** All of a layer's, or one filter's; as the `updates` of any input leave them. */
  weight: (layer: string, index?: number, step?: number, input?: object) => Promise<Tensor>;
  /** Of a picture, at the model's size. */
  copy: (input: object | Blob, fit: Fit) => Promise<Copy>;
  predict: (input: object) => Promise<Prediction>;
  activations: (input: object, query?: Query) => Promise<Reading>;
  /** By layer, and as in `conv1.weight`. */
  gradients: (
    input: object,
    query: Query,
  ) => Promise<{ loss: number; tensors: Map<string, Tensor> }>;
  histogram: (layer: string, input: object) => Promise<Histogram>;
  working: (layer: string, unit: number[], input: object) => Promise<Working>;
  filterMaps: (layer: string, index: number, input: object, query?: Query) => Promise<FilterMaps>;
  patches: (layer: string, index: number, side: number) => Promise<Patch[]>;
  moved: (input: object, query: Query) => Promise<api.Moved>;
  shifts: (input: object, query: Query, progress: Progress) => Promise<api.Shifts>;
  attribution: (input: object, query: Query, progress: Progress) => Promise<api.Attribution>;
  fool: (input: object, aim: Aim, progress: Progress) => Promise<Nudged>;
  accuracy: (trial: object, query: Query, progress: Progress) => Promise<api.Accuracy>;
}

/** What comes from the server, or from an export's files. */
export interface Fetching {
  graph: () => Promise<Graph>;
  card: () => Promise<api.Card>;
  run: () => Promise<api.Run>;
  samples: () => Promise<Sample[]>;
  sampleUrl: (id: string) => Promise<string>;
  sample: (id: string) => Promise<Blob>;
  /** As the network receives it. */
  fitted: (picture: {
    sample?: string;
    image?: string;
    fit: Fit;
  }) => Promise<Tensor & { placement: number[] | null }>;
  /** Of the search for a filter's patches, where no server makes it. */
  winners?: (layer: string, index: number) => Promise<Winner[]>;
  preferred: (
    layer: string,
    index: number,
    query: Query,
    progress: Progress,
  ) => Promise<api.PreferredInput>;
  /** From a route about all the samples. */
  surveyed: (route: string, query: Query, progress: Progress) => Promise<any>;
  /** Of one of the model's routes, for code that the user copies. */
  url: (path: string) => string;
  /** The file that such a route gives. */
  file: (path: string, input?: object) => Promise<Blob>;

  // These need no model.
  /** Of any format, reduced to that side. */
  picture: (image: string, side: number) => Promise<Tensor>;
  parse: (text: string) => Promise<{ matrix: any[]; notes: string[] }>;
  study: (name: string) => Promise<any>;
}

export type Remote = Computing & Fetching;

export interface Choosing {
  /** Lets the page fetch the network, once the first maps are shown. */
  prepare: () => void;
  /** Whether the page is doing the work. */
  isInPage: () => boolean;
  /** Whether an answer has to wait for the weights. */
  isWaiting: () => boolean;
  /** From the server, even if the page could answer. */
  reference: Computing["activations"];
}

export type Engine = Remote & Choosing;
