/** What the page was told about where its numbers can come from. */

import { embedded } from "../common/dom.js";

/** @import {DataFile} from "../common/http.js" */

/**
 * @typedef {object} Site
 * @property {Record<string, Record<string, DataFile>>} [networks] those that the page can run, by
 *   model and training step. The step of the trained network is empty.
 * @property {DataFile} digits
 * @property {DataFile} training on the pages that train
 * @property {string} [standIn] where the model was trained in the page, the one whose samples it uses
 * @property {{prefix: string, count: number}} [data] the user's own pictures, which only the server has
 * @property {Ranges} [ranges] of the pixels of a user's own model
 * @property {Exported} [exported] only in an export
 */

/**
 * @typedef {object} Exported
 * @property {string} folder where its data lies
 * @property {Record<string, string>} samples by id, those that have files of their own there
 * @property {Record<string, DataFile>} patches by model, the samples that excite each filter most
 */

/**
 * @typedef {object} Ranges
 * @property {string | null} usual the model's own, if that has a name
 * @property {string[]} others
 * @property {string} key of the choice in the tab's work, which must not pass to another model
 */

/** @type {Site} */
export const site = globalThis.document ? embedded("config") : {};
