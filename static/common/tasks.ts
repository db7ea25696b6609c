/** Work that takes time: the newest wins, what may work later is retried, and all of it is known. */

import { Busy, Unreachable } from "./errors.ts";

/** `preview` is a picture's address. */
export type Progress = { signal: AbortSignal; report: (share: number, preview?: string) => void };
export type Job = (signal: AbortSignal) => Promise<void>;
export type Task = { job: Job; fail: (error: unknown) => void };

/** Whatever will still change the page puts itself here until it has. */
export const pending = new Set();

/** How often `retryWhileBusy` tries again. */
const RETRIES = 4;

/** Uneven, so that a whole class does not try again at the same moment. */
const retryDelay = () => 700 + 600 * Math.random();

export const nextFrame = () => new Promise(requestAnimationFrame);

/** Resolves once the page has nothing left to fetch, paint or write. Tests wait for this. */
async function settled() {
  for (let quiet = 0; quiet < 2; quiet = pending.size ? 0 : quiet + 1) await nextFrame();
}
Object.assign(globalThis, { settled });

export function track<T>(promise: Promise<T>) {
  pending.add(promise);
  return promise.finally(() => pending.delete(promise));
}

/** Starts at the first call. Later calls share its result, or start again if it failed. */
export function once<T>(start: () => Promise<T>): () => Promise<T> {
  let started: Promise<T> | null = null;
  return () => {
    started ??= track(start());
    started.catch(() => (started = null));
    return started;
  };
}

/** For a request that nothing else would repeat. */
export async function retryWhileBusy<T>(request: () => Promise<T>) {
  for (let tries = 0; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Busy) || tries === RETRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, retryDelay() * 2 ** tries));
    }
  }
}

/**
 * Runs one job at a time. Of those that wait, only the newest is kept, so a slow link drops frames
 * instead of queueing them. A job that does not reach the server is tried again.
 */
export class LatestTask {
  #waiting: Task | null = null;
  #running: AbortController | null = null;
  #startAt = Infinity;
  /** 0 unless the last job did not reach the server. */
  #retryAt = 0;
  /** Whether the newest job is one that has already been lost. */
  #isRetrying = false;
  #timer = 0;

  /** Whether a job is running or waiting. */
  get isBusy() {
    return !!this.#running || this.isBehind;
  }

  /** Whether a job is waiting. */
  get isBehind() {
    return !!this.#waiting;
  }

  /** @param delay in milliseconds. It never puts off a start that is already due. */
  run(job: Job, fail: (error: unknown) => void, delay = 0) {
    this.#waiting = { job, fail };
    this.#isRetrying = false;
    this.#startAt = Math.min(this.#startAt, performance.now() + delay);
    this.#next();
  }

  /** Drops the waiting job, and aborts the running one. */
  cancel() {
    this.#running?.abort();
    this.#running = this.#waiting = null;
    this.#startAt = Infinity;
    this.#retryAt = 0;
    this.#next();
  }

  /** Resolves once the newest job has ended, or has failed to reach the server. */
  async finished() {
    while (pending.has(this)) await nextFrame();
  }

  #next() {
    clearTimeout(this.#timer);
    pending[this.isBusy && !this.#isRetrying ? "add" : "delete"](this);
    if (!this.#waiting || this.#running) return;
    const wait = Math.max(this.#startAt, this.#retryAt) - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.#next(), wait);
    else this.#start(this.#waiting);
  }

  async #start(task: Task) {
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#waiting = null;
    this.#startAt = Infinity;
    let isLost = false;
    try {
      await task.job(signal);
    } catch (error) {
      isLost = error instanceof Unreachable;
      if (!signal.aborted) task.fail(error);
    } finally {
      if (!signal.aborted) this.#end(task, isLost);
    }
  }

  #end(task: Task, isLost: boolean) {
    this.#running = null;
    this.#isRetrying = isLost && !this.#waiting;
    this.#retryAt = isLost ? performance.now() + retryDelay() : 0;
    if (isLost) {
      this.#waiting ??= task;
      this.#startAt = 0;
    }
    this.#next();
  }
}
