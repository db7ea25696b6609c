/** Who answers: the page once it has the network, and until then, or if it cannot, the server. */

import { NeedsServer, Refusal } from "../common/errors.js";
import { download } from "../common/http.js";
import { lazily } from "../common/lazy.js";
import { track } from "../common/tasks.js";
import { _ } from "../common/text.js";

/** @import {DataFile} from "../common/http.js" */
/** @import {Computing, Engine, Query, Reading, Remote} from "./engine.js" */
/** @typedef {{input: object, query?: Query, reading: Reading}} Reference an answer of the server's */

/** What is not needed for the next frame waits this long for the weights before it asks the server. */
const PATIENCE_MS = 2000;
/** After this many failed downloads, a page that has a server stays with it. */
const TRIES = 3;

/** @param {Reference | null} reference */
const stepOf = (reference) => String(reference?.query?.step ?? "");

const loadPage = lazily(() => import("./page.js"));

/**
 * @param {Remote} remote
 * @param {Record<string, DataFile>} files by training step; none if the page cannot run the model
 * @returns {Engine}
 */
export function choosingEngine(remote, files) {
  /** @type {Map<string, Computing>} by step */
  const ready = new Map();
  /** @type {Map<string, Promise<Computing>>} */
  const loading = new Map();
  /** @type {Reference | null} the last that came before the page was ready, until it is checked */
  let early = null;
  let failures = 0;

  /** @param {string} step */
  async function fetchPage(step) {
    const [{ pageEngine }, file] = await Promise.all([loadPage(), download(files[step])]);
    const page = pageEngine(file, remote);
    await check(page, step);
    ready.set(step, page);
    return page;
  }

  /**
   * This also gives the page the picture that is on the pad, while the server is there to send it.
   * @type {(page: Computing | undefined, step: string) => Promise<void>}
   */
  async function check(page, step) {
    if (!page || !early || stepOf(early) !== step) return;
    if (!(await agrees(page, early))) throw distrust();
    early = null;
  }

  /** @param {string} step */
  function load(step) {
    const page =
      loading.get(step) ??
      track(fetchPage(step)).catch((error) => {
        failures++;
        loading.delete(step);
        throw error;
      });
    loading.set(step, page);
    return page;
  }

  /** Gives nothing if the page cannot run the model. */
  const prepare = async (step = "") =>
    files[step] && failures < TRIES ? load(step).catch(() => undefined) : undefined;

  /** The page's network is not the server's, as after a restart with other weights. */
  function distrust() {
    failures = TRIES;
    ready.clear();
    loading.clear();
    return new Refusal(_("This page is out of date; reload it."));
  }

  /**
   * @template T
   * @param {(engine: Computing) => Promise<T>} ask
   * @returns {Promise<T>}
   */
  const remoteFirst = (ask, step = "") =>
    ask(remote).catch((error) => {
      if (error instanceof NeedsServer && files[step]) return load(step).then(ask);
      throw error;
    });

  /** @type {<T>(ask: (engine: Computing) => Promise<T>, step?: Query[string]) => Promise<T>} */
  function now(ask, step = "") {
    const page = ready.get(String(step));
    return page ? ask(page) : remoteFirst(ask, String(step));
  }

  /** @type {typeof now} */
  async function soon(ask, step = "") {
    if (!ready.has(String(step)))
      await Promise.race([
        prepare(String(step)),
        new Promise((end) => setTimeout(end, PATIENCE_MS)),
      ]);
    return now(ask, step);
  }

  return {
    ...remote,
    prepare() {
      const step = stepOf(early);
      track(prepare(step).then((page) => check(page, step))).catch(() => {});
    },
    weight: (layer, index, step) =>
      (step === undefined ? now : soon)((one) => one.weight(layer, index, step), step),
    copy: (input, fit) =>
      (input instanceof Blob ? remoteFirst : now)((one) => one.copy(input, fit)),
    predict: (input) => now((one) => one.predict(input)),
    activations: (input, query) =>
      now(async (one) => {
        const reading = await one.activations(input, query);
        if (one === remote) early = { input, query, reading };
        return reading;
      }, query?.step),
    async reference(input, query) {
      const page = ready.get("");
      if (!page) return now((one) => one.activations(input, query));
      const reading = await remote.activations(input, query).catch(() => null);
      if (reading && !(await agrees(page, { input, query, reading }))) distrust();
      return reading ?? page.activations(input, query);
    },
    histogram: (...given) => soon((one) => one.histogram(...given)),
    working: (...given) => soon((one) => one.working(...given)),
    filterMaps: (...given) => soon((one) => one.filterMaps(...given)),
    patches: (...given) => remoteFirst((one) => one.patches(...given)),
    moved: (...given) => now((one) => one.moved(...given)),
    shifts: (...given) => soon((one) => one.shifts(...given)),
    attribution: (...given) => soon((one) => one.attribution(...given)),
    accuracy: (...given) => soon((one) => one.accuracy(...given), given[1].step),
  };
}

/**
 * To within 1% of each layer's peak, which allows for thumbnails that were sent as bytes.
 * @type {(page: Computing, reference: Reference) => Promise<boolean>}
 */
async function agrees(page, { input, query, reading }) {
  const { tensors } = await page.activations(input, query);
  return [...tensors].every(([name, { values }]) => {
    const theirs = reading.tensors.get(name)?.values;
    const room = values.reduce((peak, value) => Math.max(peak, Math.abs(value)), 1e-3) / 100;
    return (
      theirs?.length === values.length &&
      !values.some((value, i) => Math.abs(value - theirs[i]) > room)
    );
  });
}
