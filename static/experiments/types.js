/** What the page and its topics expect of each other. */

/** @import {Board} from "../board/board.js" */
/** @import {Texts} from "../board/address.js" */
/** @import {Api, Graph, Prediction} from "../common/api.js" */
/** @import {Fields} from "../common/fragment.js" */

/**
 * @typedef {object} Parts
 * @property {Api} api
 * @property {Graph} graph
 * @property {Board} board
 * @property {(error: unknown) => void} fail says so, and tries again if that may help
 * @property {(gesture?: string) => void} changed to be called when the user has changed a setting
 */

/**
 * `input` is what to send to the API for the drawing, and `isDrawing` that the pen is still down.
 * @typedef {{input: object, prediction: Prediction, isDrawing: boolean}} Subject
 */

/**
 * @typedef {object} Topic
 * @property {() => Texts} fields its settings, for a link
 * @property {(fields: Fields, usesWork: boolean) => void} restore takes its settings from a link
 * @property {boolean} [hasWork] whether any of its settings are saved
 * @property {(subject: Subject) => void} show
 * @property {(input: object) => Promise<{prediction: Prediction}>} [ask] in place of a prediction
 */

export {};
