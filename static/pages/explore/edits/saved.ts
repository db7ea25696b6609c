/** A link's edits and steps take the place of the user's own, which are set aside and not lost. */

import { signal } from "@preact/signals-core";
import { checked, savedValue, saveValue, type Table } from "../../../state/fields.ts";
import { save, saved } from "../../../state/work.ts";
import type { State, Store } from "../store.ts";

/** To the network. */
export type Changes = Pick<State, "edits" | "backward">;

/** Whether `these` have every edit and step of `those`. */
function includes(these: Changes, those: Changes): boolean {
  const [all, wanted] = [these, those].map(({ edits, backward }) =>
    [
      ...edits.map(({ layer, filter, off, weight }) => [layer, filter, off, weight]),
      ...(backward?.steps ?? []).map(({ label, rate, pixels }, i) => [i, label, rate, pixels]),
    ].map((one) => JSON.stringify(one)),
  );
  return wanted.every((one) => all.includes(one));
}

export class SavedChanges {
  #aside;
  #store;
  #table;
  #keys;

  constructor(store: Store, table: Table<State>, model: string) {
    this.#store = store;
    this.#table = table;
    const keys = {
      resting: `resting steps ${model}`,
      isLinked: `edits are linked ${model}`,
      aside: `aside ${model}`,
    };
    this.#keys = keys;
    this.#aside = signal<Changes | null>(saved(keys.aside));
    store.subscribe(({ edits, backward }, before) => {
      const hasStepped = backward?.steps.length && backward.steps !== before.backward?.steps;
      if (edits !== before.edits || hasStepped) save(keys.isLinked, false);
      const hasChanged = edits !== before.edits || backward !== before.backward;
      if (hasChanged && this.aside && includes({ edits, backward }, this.aside))
        this.setAside(null);
    });
  }

  /** @returns the user's own, if a link has taken their place */
  get aside(): Changes | null {
    return this.#aside.value;
  }

  /**
   * Shows a state that came from the address. The user's own changes are set aside, if it lacks them.
   * @param isLink false for an entry of the browser's history that this page has written
   */
  show(state: State, { isLink, isOpening }: { isLink: boolean; isOpening: boolean }) {
    const keys = this.#keys;
    const { edits, backward } = this.#table;
    const earlier = { edits: savedValue(edits) ?? [], backward: savedValue(backward) };
    const wasLinked = !!saved(keys.isLinked);
    this.#store.update(state);
    if (![state, earlier].some((one) => one.edits.length || one.backward)) return;
    saveValue(edits, state.edits);
    saveValue(backward, state.backward);
    const isWhole = includes(state, earlier);
    save(keys.isLinked, isWhole && includes(earlier, state) ? wasLinked : isLink);
    if ((isLink || isOpening) && !isWhole && !wasLinked) this.setAside(earlier);
  }

  setAside(changes: Changes | null) {
    save(this.#keys.aside, changes);
    this.#aside.value = changes;
  }

  async bringBack() {
    const { aside } = this;
    if (!aside) return;
    this.#store.update({
      edits: await checked(this.#table.edits, aside.edits),
      backward: await checked(this.#table.backward, aside.backward),
    });
    this.setAside(null);
  }

  /** @param backward as it was when the user switched it off */
  saveResting(backward: State["backward"]) {
    save(this.#keys.resting, backward);
  }

  resting() {
    return checked(this.#table.backward, saved(this.#keys.resting));
  }
}
