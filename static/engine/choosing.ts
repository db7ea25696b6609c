/** Who answers: the page once it has the network, and until then, or if it cannot, the server. */

import { NeedsServer, NotLoaded } from "../common/errors.ts";
import { type DataFile, download } from "../common/http.ts";
import { track } from "../common/tasks.ts";
import { requireSimd } from "./kernels/heap.ts";
import { pageEngine } from "./page.ts";
import { RANGE } from "./range.ts";
import { site } from "./site.ts";
import type { Computing, Engine, Query, Reading, Remote } from "./types.ts";

/** An answer of the server's. */
type Reference = { input: object; query?: Query; reading: Reading };
type Route = <T>(ask: (engine: Computing) => Promise<T>, step?: Query[string]) => Promise<T>;

/** What is not needed for the next frame waits this long for a download, before it asks the server. */
const PATIENCE_MS = 2000;
/** After a download fails, a page that has a server leaves it alone for this long, and then ever longer. */
const RETRY_MS = 2000;

export async function loadInPage(file: DataFile, remote: Remote): Promise<Computing> {
  requireSimd();
  const content = await download(file);
  // The file describes the model in its own range.
  const engine = pageEngine(content, remote, RANGE ? await remote.graph() : undefined);
  await engine.prepare();
  return engine;
}

/** The page's engine for one network: the trained one, or a snapshot. */
class Local {
  /** Null until it has loaded. */
  engine: Computing | null = null;
  /** An answer to compare with the page's, before that is trusted. */
  unchecked: Reference | null = null;

  #loading: Promise<Computing> | null = null;
  /** Ends when the download does, or when it has taken too long. */
  #patience: Promise<unknown> = Promise.resolve();
  #retry = { at: 0, pause: RETRY_MS };
  #remote;
  #file;

  constructor(remote: Remote, file: DataFile) {
    this.#remote = remote;
    this.#file = file;
  }

  load() {
    if (!this.#loading) {
      this.#loading = track(this.#fetch());
      const ended = this.#loading.catch(() => {
        this.#loading = null;
        const { at, pause } = this.#retry;
        this.#retry = { at: Math.max(at, performance.now() + pause), pause: 2 * pause };
      });
      this.#patience = Promise.race([ended, new Promise((end) => setTimeout(end, PATIENCE_MS))]);
    }
    return this.#loading;
  }

  /** Starts the download if it is due, and waits for it a while. */
  prepare() {
    if (performance.now() >= this.#retry.at) this.load();
    return this.#patience;
  }

  /**
   * If the page's maps are not the server's, as after a restart with other weights, it is dropped.
   * @returns whether they agree
   */
  async check(engine = this.engine): Promise<boolean> {
    const reference = this.unchecked;
    if (!engine || !reference) return true;
    const isAlike = await agrees(engine, reference);
    if (!isAlike) {
      this.engine = null;
      this.#retry.at = Infinity;
    }
    this.unchecked = null;
    return isAlike;
  }

  async #fetch() {
    const engine = await loadInPage(this.#file, this.#remote);
    await this.check(engine);
    if (this.#retry.at === Infinity) throw new NotLoaded();
    this.engine = engine;
    return engine;
  }
}

/** @param files by training step; none if the page cannot run the model */
export function choosingEngine(remote: Remote, files: Record<string, DataFile>): Engine {
  const locals = new Map(
    Object.entries(files).map(([step, file]) => [step, new Local(remote, file)]),
  );
  const trained = locals.get("");
  /** How many questions can be answered only once the weights have come. */
  let waiting = 0;

  /** The server. An export's files hold only some answers, and the page has the rest. */
  const remoteFirst: Route = (ask, step = "") =>
    ask(remote).catch(async (error) => {
      const local = locals.get(String(step));
      if (!(error instanceof NeedsServer) || !local) throw error;
      waiting++;
      return ask(await local.load().finally(() => waiting--));
    });

  /** For the next frame: the page, if it is ready. */
  const atOnce: Route = (ask, step = "") => {
    const page = locals.get(String(step))?.engine;
    return page ? ask(page) : remoteFirst(ask, step);
  };

  /** The page, if it is ready or nearly so, and can load what else the work needs. */
  const pageFirst: Route = async (ask, step = "") => {
    await locals.get(String(step))?.prepare();
    return atOnce(ask, step).catch((error) => {
      if (!(error instanceof NotLoaded)) throw error;
      return ask(remote).catch((second) =>
        Promise.reject(second instanceof NeedsServer ? error : second),
      );
    });
  };

  return {
    ...remote,
    prepare() {
      trained?.prepare();
      // Checking also gives the page the picture on the pad, while the server is there to send it.
      for (const local of locals.values())
        if (local.unchecked) track(local.check()).catch(() => {});
    },
    isInPage: () => !!trained?.engine,
    isWaiting: () => waiting > 0,
    weight: (...given) =>
      (given[2] === undefined ? atOnce : pageFirst)((one) => one.weight(...given), given[2]),
    copy: (input, fit) =>
      (input instanceof Blob ? remoteFirst : atOnce)((one) => one.copy(input, fit)),
    predict: (input) => atOnce((one) => one.predict(input)),
    activations: (input, query) =>
      atOnce(async (one) => {
        const reading = await one.activations(input, query);
        const local = locals.get(String(query?.step ?? ""));
        if (local && one === remote) local.unchecked = { input, query, reading };
        return reading;
      }, query?.step),
    async reference(input, query) {
      const reading = await remote.activations(input, query);
      if (trained) trained.unchecked = { input, query, reading };
      return { ...reading, isOtherNetwork: !!trained && !(await trained.check()) };
    },
    gradients: (...given) => atOnce((one) => one.gradients(...given)),
    histogram: (...given) => pageFirst((one) => one.histogram(...given)),
    working: (...given) => pageFirst((one) => one.working(...given)),
    filterMaps: (...given) => pageFirst((one) => one.filterMaps(...given)),
    patches: (...given) => remoteFirst((one) => one.patches(...given)),
    moved: (...given) => atOnce((one) => one.moved(...given)),
    shifts: (...given) => pageFirst((one) => one.shifts(...given)),
    attribution: (...given) => pageFirst((one) => one.attribution(...given)),
    async fool(...given) {
      // The server would get a picture for each step, so the download is worth waiting for.
      await trained?.load().catch(() => {});
      return pageFirst((one) => one.fool(...given));
    },
    accuracy: (...given) =>
      site.data
        ? remote.accuracy(...given)
        : pageFirst((one) => one.accuracy(...given), given[1].step),
  };
}

/** To within 1% of each layer's peak, which allows for thumbnails that were sent as bytes. */
async function agrees(page: Computing, { input, query, reading }: Reference): Promise<boolean> {
  const { tensors, channels } = await page.activations(input, query);
  return [...tensors].every(([name, { values }]) => {
    // Rounding may settle a tie between two channels either way.
    if (String(channels?.[name]) !== String(reading.channels?.[name])) return true;
    const theirs = reading.tensors.get(name)?.values;
    const room = values.reduce((peak, value) => Math.max(peak, Math.abs(value)), 1e-3) / 100;
    return (
      theirs?.length === values.length &&
      !values.some((value, i) => Math.abs(value - theirs[i]) > room)
    );
  });
}
