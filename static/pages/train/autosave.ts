/** Keeps the workbench and the browser's database in step. A tab writes only what it has changed. */

import { Refusal, reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { currentIn, hasDrawings, isKept, noWork, type Work } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { photosIn } from "../../engine/transfer/album.ts";
import { watch } from "../../state/store.ts";
import { displayIs } from "../../state/switches.ts";
import { withCopies } from "./joining.ts";
import {
  type Changes,
  changesBetween,
  isPhotoKey,
  isRunKey,
  isSame,
  type Records,
  recordsOf,
  withChanges,
  withinLimits,
} from "./records.ts";
import {
  readRecords,
  readSnapshots,
  readView,
  replaceSnapshots,
  type View,
  writeRecords,
  writeView,
} from "./stored.ts";

export const refused = () =>
  new Refusal(
    _("This browser does not let the page store your work. Save it to a file to keep it."),
  );

export class Autosave {
  restored;
  /** The workbench's, when it was last looked at. */
  #seen: Records = recordsOf(noWork());
  /** Those that are on their way to the database, or that it has refused. */
  #unsaved: Changes = new Map();
  #view = JSON.stringify(viewOf(noWork()));
  #hasFailed = false;
  #hasAskedToPersist = false;
  /** It tells the other tabs which keys have changed. A frame shows only what its link says. */
  #tabs = displayIs("embedded") ? null : new BroadcastChannel("convscope train");
  #bench;
  #say;

  constructor(bench: Workbench, say: (words: string) => void) {
    this.#bench = bench;
    this.#say = say;
    /** Resolves once the workbench has what this browser has kept. */
    this.restored = this.#tabs ? this.#restore().catch(() => this.#fail()) : Promise.resolve();
    if (!this.#tabs) return;
    watch(
      () => bench.checkpoints,
      () => this.#save(),
    );
    const refresh = (keys?: string[]) => track(this.restored.then(() => this.#refresh(keys)));
    this.#tabs.addEventListener("message", ({ data }) => refresh(data));
    // A page that was frozen has missed messages, and a tab that closed may not have sent its last.
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.#save() : refresh(),
    );
    addEventListener("beforeunload", (event) => {
      const isWorthKeeping = [...this.#unsaved.keys()].some((key) => !key.includes("class/"));
      if (this.#hasFailed && isWorthKeeping) event.preventDefault();
    });
  }

  #save() {
    this.#noteChanges();
    const { work } = this.#bench;
    const unsaved = [...this.#unsaved];
    // A run or a photo goes alone, so one that is too large for the storage costs no other.
    const large = unsaved.filter(([key, record]) => isRunKey(key) || (record && isPhotoKey(key)));
    // Removing photos needs no room, and must not wait for any.
    const removed = unsaved.filter(([key, record]) => !record && isPhotoKey(key));
    const small = unsaved.filter((change) => !large.includes(change) && !removed.includes(change));
    for (const changes of [removed, small, ...large.map((change) => [change])])
      if (changes.length) this.#write(new Map(changes));
    // The next page opens with the view of the tab that was last used.
    const view = JSON.stringify(viewOf(work));
    if (unsaved.length || view !== this.#view)
      track(writeView(viewOf(work)).catch(() => this.#fail()));
    this.#view = view;
    const hasExamples = hasDrawings(work.classes) || photosIn(work.album.classes).length > 0;
    if (!this.#hasAskedToPersist && (hasExamples || work.entries.some(isKept))) {
      this.#hasAskedToPersist = true;
      // Otherwise a browser that is short of space may clear the site's data unasked.
      navigator.storage?.persist().catch(() => {});
    }
  }

  #noteChanges() {
    const now = recordsOf(this.#bench.work);
    for (const [key, record] of changesBetween(this.#seen, now)) this.#unsaved.set(key, record);
    this.#seen = now;
  }

  #write(changes: Changes) {
    const written = () => {
      for (const [key, record] of changes)
        if (this.#unsaved.get(key) === record) this.#unsaved.delete(key);
      if (!this.#unsaved.size) this.#hasFailed = false;
      this.#tabs?.postMessage([...changes.keys()]);
    };
    track(writeRecords(changes).then(written, () => this.#fail()));
  }

  #fail() {
    this.#hasFailed = true;
    this.#say(reasonFor(refused()));
  }

  async #restore(): Promise<void> {
    const snapshots = await readSnapshots();
    const [{ records, problem }, view] = await Promise.all([readRecords(), readView()]);
    const album = { classes: [], deletions: 0 };
    let work = withChanges({ ...noWork(), classes: [], album }, records);
    if (!work.classes.length) work = { ...work, classes: noWork().classes };
    if (work.album === album) work = { ...work, album: noWork().album };
    if (view) work = withView(work, view);
    if (snapshots.copies.size) {
      work = withCopies(work, [...snapshots.copies.values()]);
      const changes = changesBetween(records, recordsOf(work));
      const keys = [...snapshots.copies.keys()];
      // If there is no room for the records, the copies stay, and are read again the next time.
      const isReplaced = await replaceSnapshots(keys, changes, viewOf(work)).catch(() => false);
      if (isReplaced) return this.#restore();
    }
    this.#bench.restore(withinLimits(work));
    this.#seen = recordsOf(this.#bench.work);
    this.#view = JSON.stringify(viewOf(this.#bench.work));
    for (const [key, record] of this.#seen) if (!records.has(key)) this.#unsaved.set(key, record);
    const unread = problem ?? snapshots.problem;
    if (unread)
      this.#say(
        _("Your earlier training was not opened. %(reason)s", { reason: reasonFor(unread) }),
      );
  }

  /**
   * Takes in what other tabs have stored. This tab's own unsaved changes win.
   * @param keys by default, all
   */
  async #refresh(keys?: string[]) {
    const read = await readRecords(keys).catch(() => null);
    if (!read) return;
    this.#noteChanges();
    const { work, entry, isRunning } = this.#bench;
    const training = isRunning && `run/${entry?.id}`;
    const changes: Changes = new Map();
    for (const key of keys ?? [...this.#seen.keys(), ...read.records.keys()]) {
      const record = read.records.get(key) ?? null;
      if (this.#unsaved.has(key) || key === training || isSame(record, this.#seen.get(key)))
        continue;
      // Each tab chooses its own curves. Those on other data would invite a false comparison.
      if (record && "entry" in record) {
        const { id, run } = record.entry;
        const own = work.entries.find((one) => one.id === id);
        record.entry.isShown = own?.isShown ?? run.settings.data === work.settings.data;
      }
      changes.set(key, record);
    }
    if (!changes.size) return;
    const merged = withinLimits(withChanges(work, changes));
    this.#seen = recordsOf(merged);
    if (merged.album.deletions > work.album.deletions)
      for (const key of this.#unsaved.keys()) if (isPhotoKey(key)) this.#unsaved.delete(key);
    this.#view = JSON.stringify(viewOf(merged));
    this.#bench.merge(merged);
  }
}

function viewOf(work: Work): View {
  const entries = work.entries.filter(isKept);
  return {
    settings: work.settings,
    current: currentIn({ entries, current: work.current })?.id,
    hidden: entries.filter(({ isShown }) => !isShown).map(({ id }) => id),
  };
}

function withView(work: Work, { settings, current, hidden }: View): Work {
  const entries = work.entries.map((entry) => ({ ...entry, isShown: !hidden.includes(entry.id) }));
  const shown = entries.find(({ id }) => id === current);
  return {
    ...work,
    settings: shown?.run.settings ?? settings,
    entries,
    current: shown?.number ?? null,
  };
}
