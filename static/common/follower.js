/** Keeps a panel in step with the server: one request in flight, and the newest wish wins. */

/** While only the drawing changes, a panel of numbers follows at most this often. */
const PAUSE_MS = 120;

export class Follower {
  /** @type {(() => Promise<void>) | null} */
  #waiting = null;
  #isRunning = false;
  #isUrgent = false;
  #timer = 0;

  get isBusy() {
    return this.#isRunning || this.isBehind;
  }

  /** Whether a newer wish is waiting. */
  get isBehind() {
    return this.#waiting !== null;
  }

  /**
   * @param {() => Promise<void>} job
   * @param {boolean} isUrgent whether the user has just asked for it
   */
  want(job, isUrgent) {
    this.#waiting = job;
    this.#isUrgent ||= isUrgent;
    this.#next();
  }

  async #next() {
    const job = this.#waiting;
    if (!job || this.#isRunning || (this.#timer && !this.#isUrgent)) return;
    clearTimeout(this.#timer);
    this.#waiting = null;
    this.#isUrgent = false;
    this.#isRunning = true;
    await job().catch(reportError);
    this.#isRunning = false;
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.#next();
    }, PAUSE_MS);
    this.#next();
  }
}
