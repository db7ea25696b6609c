/** The one interface through which the views get their numbers, whoever works them out. */

import { serverEngine } from "./server.js";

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
/** @typedef {{prediction: Prediction, tensors: Map<string, Tensor>}} Reading */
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
 * Each `input` and `query` is as the API takes it; docs/api.md says what each method gives.
 * @typedef {object} Engine
 * @property {() => Promise<Graph>} graph
 * @property {() => Promise<api.Card>} card
 * @property {() => Promise<Sample[]>} samples
 * @property {(id: string) => string} sampleUrl
 * @property {(id: string) => Promise<Blob>} sample
 * @property {(layer: string, index?: number, step?: number) => Promise<Tensor>} weight
 *   all of a layer's, or one filter's
 * @property {(input: object | Blob, fit: Fit) => Promise<Copy>} copy of a picture, at the model's size
 * @property {(input: object) => Promise<Prediction>} predict
 * @property {(input: object, query?: Query) => Promise<Reading>} activations
 * @property {(layer: string, input: object) => Promise<Histogram>} histogram
 * @property {(layer: string, unit: number[], input: object) => Promise<Working>} working
 * @property {(layer: string, index: number, input: object, query?: Query) => Promise<FilterMaps>} filterMaps
 * @property {(layer: string, index: number, side: number) => Promise<Patch[]>} patches
 * @property {(input: object, query: Query) => Promise<api.Moved>} moved
 * @property {(input: object, query: Query, progress: Progress) => Promise<api.Shifts>} shifts
 * @property {(input: object, query: Query, progress: Progress) => Promise<api.Attribution>} attribution
 * @property {(trial: object, query: Query, progress: Progress) => Promise<api.Accuracy>} accuracy
 * @property {(path: string) => string} url of one of the model's routes, for code that the user copies
 * @property {(path: string, input?: object) => Promise<Blob>} file that such a route gives
 *
 * These need no model:
 * @property {(route: "convolve" | "pool", request: object) => Promise<any>} slide
 * @property {(route: "convolve" | "pool", request: object) =>
 *   Promise<{tensors: Map<string, Tensor>, geometry: api.Geometry}>} slideRoughly
 *   at one byte for each value, which is enough to show a picture
 * @property {(input: number[], layers: object[]) => Promise<api.Architecture>} architecture
 * @property {(text: string) => Promise<{matrix: any[], notes: string[]}>} parse
 * @property {(name: string) => Promise<any>} study
 * @property {(id: string) => Promise<Blob>} photo
 */

/**
 * @param {string} [model]
 * @returns {Engine}
 */
export const engineFor = (model = "") => serverEngine(model);
