/** What the page and its topics expect of each other. */

/** @import {InputPanel} from "../input/panel.js" */
/** @import {Texts} from "../input/address.js" */
/** @import {Engine, Graph, Prediction} from "../engine/engine.js" */
/** @import {Fields} from "../common/fragment.js" */

/**
 * @typedef {object} Parts
 * @property {Engine} engine
 * @property {Graph} graph
 * @property {InputPanel} inputPanel
 * @property {(job: () => Promise<void>, delay?: number) => void} compute runs the newest job, and
 * shows its failure beside the pad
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
