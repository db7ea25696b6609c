/** The user's runs and classes, and the one run that is training. It never touches the page. */

import { batch, signal } from "@preact/signals-core";
import { Refusal, reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import type { OwnClass } from "./examples.ts";
import { READY_EXPERIMENTS } from "./experiments.ts";
import { isOver } from "./run.ts";
import { DIGITS, evaluated, runOf, trained } from "./running.ts";
import { CHOICES, differences, requireFrozenFirst, type Settings } from "./settings.ts";
import {
  currentIn,
  type Entry,
  isKept,
  MOST_LISTED,
  MOST_RUNS,
  newId,
  nextNumber,
  noWork,
  tooManyRuns,
  type UserClass,
  type Work,
} from "./work.ts";

/** The page is shown the run this often. */
const STRETCH_MS = 150;
const STOPPED = { isRunning: false, problem: "" };

export class Workbench {
  #work = signal(noWork());
  #status = signal(STOPPED);
  #checkpoints = signal(0);
  #control = new AbortController();

  get work() {
    return this.#work.value;
  }

  get isRunning() {
    return this.#status.value.isRunning;
  }

  /** Why there is no run, or why it has stopped. */
  get problem() {
    return this.#status.value.problem;
  }

  /** Counts the changes that are worth saving. Most stretches of a run are not. */
  get checkpoints() {
    return this.#checkpoints.value;
  }

  get entry() {
    return currentIn(this.work);
  }

  /** Any change but the length makes a new run, and leaves the old one on the charts. */
  configure(change: Partial<Settings>) {
    const before = this.work.settings;
    const { entry } = this;
    const settings = { ...before, ...change };
    const changed = String(differences(settings, before));
    if (!changed && entry) return;
    if (changed !== "length" || !entry) return this.#renew({ settings });
    this.#interrupt();
    this.#amend({ run: { ...entry.run, settings } }, { settings });
  }

  /** Only other drawings make a new run, and only if it learns from them. */
  setClasses(classes: UserClass[]) {
    const { entry, isRunning } = this;
    if (this.work.settings.data !== "own") return this.#set({ classes });
    if (!entry || !haveSameDrawings(classes, entry.run.classes)) return this.#renew({ classes });
    this.#amend({ run: { ...entry.run, classes } }, { classes });
    if (isRunning) this.start();
    else this.pause();
  }

  setAlbum(album: Work["album"]) {
    this.#set({ album });
  }

  reset() {
    this.#renew({});
  }

  /** Takes what the browser has kept, and starts nothing. */
  restore(work: Work) {
    this.#set(work, false);
  }

  load(work: Work) {
    if (currentIn(work)) this.#turnTo(work);
    else this.#renew(work);
  }

  /**
   * Takes the classes and runs as another tab or Undo has left them. A run that is training goes on.
   */
  merge(work: Work) {
    const { classes, album, entries, current } = work;
    const entry = currentIn(work);
    if (entry?.run !== this.entry?.run)
      return this.load({ ...work, settings: entry?.run.settings ?? work.settings });
    this.#set({ album, entries, current, ...(this.isRunning && { classes }) }, false);
    if (classes === this.work.classes) this.#checkpoints.value++;
    else this.setClasses(classes);
  }

  choose({ number, run }: Entry) {
    const entries = this.work.entries
      .filter(isKept)
      .map((one) => (one.number === number ? { ...one, isShown: true } : one));
    this.#turnTo({ ...this.work, settings: run.settings, entries, current: number });
  }

  remove({ number }: Entry) {
    const entries = this.work.entries.filter((one) => one.number !== number);
    if (number === this.work.current) this.#renew({ entries });
    else this.#set({ entries });
  }

  show({ number }: Entry, isShown: boolean) {
    this.#set({
      entries: this.work.entries.map((one) => (one.number === number ? { ...one, isShown } : one)),
    });
  }

  /**
   * Its runs take the charts. If the list has them already, they are shown as they stand.
   * Otherwise, what is left of an earlier set stays as ordinary runs.
   */
  async setUp(classic: string, seed: number) {
    const fresh = await Promise.all(
      READY_EXPERIMENTS[classic].runs.map((own) => runOf({ ...own, seed }, DIGITS)),
    );
    let entries = this.work.entries.filter(isKept);
    const earlier = entries.filter((one) => one.classic === classic);
    const isThere =
      earlier.length === fresh.length &&
      earlier.every(({ run }, i) => !differences(run.settings, fresh[i].settings).length);
    if (!isThere) {
      const others = entries
        .map((one) => (earlier.includes(one) ? { ...one, classic: undefined } : one))
        .filter(isKept);
      const first = nextNumber(others);
      entries = [
        ...others,
        ...fresh.map((run, i) => ({ id: newId(), number: first + i, run, isShown: true, classic })),
      ];
      if (entries.length > MOST_LISTED) throw tooManyRuns();
    }
    const own = entries.filter((one) => one.classic === classic);
    const { number, run } = own.find((one) => !isOver(one.run)) ?? own[own.length - 1];
    this.#turnTo({
      ...this.work,
      settings: run.settings,
      entries: entries.map((one) => ({ ...one, isShown: own.includes(one) })),
      current: number,
    });
  }

  /** Goes on to the end of the run, and then of its ready experiment. A run that has ended is made longer. */
  start() {
    const { entry } = this;
    const longer = CHOICES.length.options.find((length) => length > this.work.settings.length);
    if (entry && isOver(entry.run) && !this.#nextInExperiment() && longer)
      this.configure({ length: longer });
    this.#attempt(async (signal) => {
      this.#status.value = { isRunning: true, problem: "" };
      for (let next = this.entry; next; next = this.#nextInExperiment()) {
        this.#set({ current: next.number, settings: next.run.settings });
        while (this.entry && !isOver(this.entry.run)) await this.#advance(STRETCH_MS, signal);
      }
      this.#status.value = STOPPED;
      this.#checkpoints.value++;
    });
  }

  pause() {
    this.#turnTo(this.work);
  }

  step() {
    track(
      this.#attempt(async (signal) => {
        if (this.entry && !isOver(this.entry.run)) await this.#advance(0, signal);
        this.#checkpoints.value++;
        await this.#evaluate(signal);
      }),
    );
  }

  #nextInExperiment() {
    const own = this.entry?.classic;
    return own
      ? this.work.entries.find(({ classic, run }) => classic === own && !isOver(run))
      : undefined;
  }

  async #advance(milliseconds: number, signal: AbortSignal): Promise<void> {
    const entry = this.entry as Entry;
    if (this.work.entries.length > MOST_RUNS) throw tooManyRuns();
    const result = await trained(entry.run, { milliseconds, axes: entry.evaluation?.axes }, signal);
    this.#amend(result, {}, result.run.curve.length > entry.run.curve.length);
  }

  async #evaluate(signal: AbortSignal) {
    const { entry } = this;
    if (entry)
      this.#amend(
        { evaluation: await evaluated(entry.run, entry.evaluation?.axes, signal) },
        {},
        false,
      );
  }

  /** Stops the training, and measures the current run as it now stands. */
  #turnTo(work: Work) {
    track(
      this.#attempt(async (signal) => {
        this.#set(work);
        await this.#evaluate(signal);
      }),
    );
  }

  /** Makes a run that has not begun the current one. */
  #renew(change: Partial<Work>) {
    const { settings, classes, album, entries: all } = { ...this.work, ...change };
    // Curves on other data would invite a false comparison.
    const entries = all
      .filter(isKept)
      .map((one) => (one.run.settings.data === settings.data ? one : { ...one, isShown: false }));
    track(
      this.#attempt(async (signal) => {
        this.#set({ settings, classes, album, entries, current: null });
        requireFrozenFirst(settings);
        const run = await runOf(
          settings,
          settings.data === "own" ? requireDrawings(classes) : DIGITS,
        );
        signal.throwIfAborted();
        const number = nextNumber(this.work.entries);
        this.#set(
          {
            entries: [...this.work.entries, { id: newId(), number, run, isShown: true }],
            current: number,
          },
          false,
        );
        await this.#evaluate(signal);
      }),
    );
  }

  /** Takes the place of whatever is under way. */
  async #attempt(job: (signal: AbortSignal) => Promise<void>) {
    const signal = this.#interrupt();
    try {
      await job(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#status.value = { isRunning: false, problem: reasonFor(error) };
    }
  }

  #interrupt() {
    this.#control.abort();
    this.#control = new AbortController();
    this.#status.value = STOPPED;
    return this.#control.signal;
  }

  #amend(change: Partial<Entry>, more: Partial<Work>, isWorthSaving?: boolean) {
    const { entries, current } = this.work;
    this.#set(
      {
        ...more,
        entries: entries.map((one) => (one.number === current ? { ...one, ...change } : one)),
      },
      isWorthSaving,
    );
  }

  #set(change: Partial<Work>, isWorthSaving = true) {
    batch(() => {
      this.#work.value = { ...this.work, ...change };
      if (isWorthSaving) this.#checkpoints.value++;
    });
  }
}

function haveSameDrawings(these: OwnClass[], those: OwnClass[]): boolean {
  const [a, b] = [these, those].map((classes) => classes.map(({ drawings }) => drawings).join(";"));
  return a === b;
}

function requireDrawings(classes: OwnClass[]) {
  const empty = classes.find(({ drawings }) => !drawings.length);
  if (!empty) return classes;
  throw new Refusal(
    _("The class “%(name)s” has no drawings yet. Draw one on the pad, and add it.", {
      name: empty.name,
    }),
  );
}
