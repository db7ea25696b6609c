/** The one interface through which the views get their numbers, whoever works them out. */

import { call } from "../common/http.js";
import { choosingEngine, loadInPage } from "./choosing.js";
import { filesEngine } from "./files.js";
import { serverEngine } from "./server.js";
import { site } from "./site.js";

/** @import {Tensor} from "../common/arrays.js" */
/** @import {Progress} from "../common/http.js" */
/** @import * as api from "./api.js" */

/**
 * The description leaves out a field that would be null.
 * @template T
 * @typedef {{[K in keyof T]: NonNullable<T[K]>}} Present
 */
/** @typedef {Present<api.LayerDescription>} Layer */
/** @typedef {Omit<api.ModelDescription, "layers"> & {layers: Layer[]}} Graph */
/** @typedef {api.ModelDescription["fit"]} Fit */
/** @typedef {api.SampleSummary} Sample */
/** @typedef {api.Prediction} Prediction */
/** @typedef {api.Region} Region */
/** @typedef {api.Histogram} Histogram */
/** @typedef {api.Patch} Patch */
/** @typedef {api.FittedInput & {input: {image?: string, tensor?: number[][][]}}} Copy */
/**
 * `isOtherNetwork` says that the server's network is no longer the one that the page was given.
 * `channels` has those of each layer that was asked for its most active.
 * @typedef {{prediction: Prediction, tensors: Map<string, Tensor>, channels?: Record<string, number[]>, isOtherNetwork?: boolean}} Reading
 */
/**
 * Each kind reads its own fields, and knows the depth of its arrays.
 * @typedef {Omit<Required<Present<api.Working>>, "inputs" | "weight" | "products" | "region">
 *   & Record<"inputs" | "weight" | "products", any[]> & {region: Region | null}} Working
 */
/**
 * @typedef {Record<Exclude<keyof api.FilterMaps, "first_channel">, Tensor>
 *   & {firstChannel: number}} FilterMaps
 */
/** @typedef {Record<string, string | number | undefined>} Query */

/**
 * What either the page or the server can work out. Each `input` and `query` is as the API takes it,
 * and docs/openapi.json gives each reply. An input may also have `updates`, the user's steps of
 * gradient descent, which only the page can take.
 * @typedef {object} Computing
 * @property {(layer: string, index?: number, step?: number, input?: object) => Promise<Tensor>} weight
 *   all of a layer's, or one filter's; as the `updates` of any input leave them
 * @property {(input: object | Blob, fit: Fit) => Promise<Copy>} copy of a picture, at the model's size
 * @property {(input: object) => Promise<Prediction>} predict
 * @property {(input: object, query?: Query) => Promise<Reading>} activations
 * @property {(input: object, query: Query) => Promise<{loss: number, tensors: Map<string, Tensor>}>} gradients
 *   by layer, and as in `conv1.weight`
 * @property {(layer: string, input: object) => Promise<Histogram>} histogram
 * @property {(layer: string, unit: number[], input: object) => Promise<Working>} working
 * @property {(layer: string, index: number, input: object, query?: Query) => Promise<FilterMaps>} filterMaps
 * @property {(layer: string, index: number, side: number) => Promise<Patch[]>} patches
 * @property {(input: object, query: Query) => Promise<api.Moved>} moved
 * @property {(input: object, query: Query, progress: Progress) => Promise<api.Shifts>} shifts
 * @property {(input: object, query: Query, progress: Progress) => Promise<api.Attribution>} attribution
 * @property {(trial: object, query: Query, progress: Progress) => Promise<api.Accuracy>} accuracy
 */

/**
 * What comes from the server, or from an export's files.
 * @typedef {object} Fetching
 * @property {() => Promise<Graph>} graph
 * @property {() => Promise<api.Card>} card
 * @property {() => Promise<Sample[]>} samples
 * @property {(id: string) => Promise<string>} sampleUrl
 * @property {(id: string) => Promise<Blob>} sample
 * @property {(picture: {sample?: string, image?: string, fit: Fit}) =>
 *   Promise<Tensor & {placement: number[] | null}>} fitted as the network receives it
 * @property {(layer: string, index: number) => Promise<import("./network/patches.js").Winner[]>} [winners]
 *   of the search for a filter's patches, where no server makes it
 * @property {(layer: string, index: number, query: Query, progress: Progress) => Promise<api.PreferredInput>} preferred
 * @property {(route: string, query: Query, progress: Progress) => Promise<any>} surveyed from a route about all the samples
 * @property {(path: string) => string} url of one of the model's routes, for code that the user copies
 * @property {(path: string, input?: object) => Promise<Blob>} file that such a route gives
 *
 * These need no model:
 * @property {(image: string, side: number) => Promise<Tensor>} picture of any format, reduced to that side
 * @property {(text: string) => Promise<{matrix: any[], notes: string[]}>} parse
 * @property {(name: string) => Promise<any>} study
 */

/** @typedef {Computing & Fetching} Remote */

/**
 * @typedef {object} Choosing
 * @property {() => void} prepare lets the page fetch the network, once the first maps are shown
 * @property {() => boolean} isInPage whether the page is doing the work
 * @property {() => boolean} isWaiting whether an answer has to wait for the weights
 * @property {Computing["activations"]} reference from the server, even if the page could answer
 */

/** @typedef {Remote & Choosing} Engine */

/** @type {Map<string, Engine>} by model */
export const engines = new Map();

/** @param {string} [model] */
export function engineFor(model = "") {
  const engine =
    engines.get(model) ?? choosingEngine(remoteFor(model), site.networks?.[model] ?? {});
  engines.set(model, engine);
  return engine;
}

/** @param {string} model */
const remoteFor = (model) =>
  site.exported ? filesEngine(model, site.exported) : serverEngine(model);

/**
 * A network that only the page runs, as it is no model of the server's. Give it a `tensor` as input.
 * @param {string} id
 */
export const pageOnly = (id) =>
  loadInPage(/** @type {any} */ (site.networks)[id][""], remoteFor(id));

/** @param {string} id of a sample photo */
export const photo = async (id) =>
  new Blob([await call(new URL(`../photos/${id}.jpg`, import.meta.url).href)]);
