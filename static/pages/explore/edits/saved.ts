/** A model's edits and steps, as part of the user's work. */

import { fieldsOf, writeLink } from "../../../components/input/link.ts";
import type { Fields } from "../../../state/fragment.ts";
import { isNewerThanAddress, save, saved } from "../../../state/work.ts";
import { fieldsFor, readFields } from "../backward/link.ts";
import type { Known } from "../share/link.ts";
import type { State, Store } from "../store.ts";
import { editFields, readEdits } from "./link.ts";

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
  /** Called when changes have been set aside, or no longer are. */
  onAside = () => {};
  #store;
  #known;
  #keys;

  constructor(store: Store, known: Known) {
    this.#store = store;
    this.#known = known;
    const { model } = known;
    const keys = {
      edits: `edits ${model}`,
      steps: `steps ${model}`,
      resting: `resting steps ${model}`,
      isLinked: `edits are linked ${model}`,
      aside: `aside ${model}`,
    };
    this.#keys = keys;
    store.subscribe(({ edits, backward }, before) => {
      if (edits !== before.edits) save(keys.edits, edits);
      if (backward !== before.backward) save(keys.steps, backward);
      const hasStepped = backward?.steps.length && backward.steps !== before.backward?.steps;
      if (edits !== before.edits || hasStepped) save(keys.isLinked, false);
      const hasChanged = edits !== before.edits || backward !== before.backward;
      if (hasChanged && this.aside && includes({ edits, backward }, this.aside))
        this.setAside(null);
    });
  }

  get #saved(): Changes {
    return { edits: saved(this.#keys.edits) ?? [], backward: saved(this.#keys.steps) };
  }

  /** @returns the user's own, if a link has taken their place */
  get aside(): Changes | null {
    return saved(this.#keys.aside);
  }

  async write({ edits, backward }: Changes) {
    return {
      ...(await editFields(edits)),
      ...(backward && (await fieldsFor(backward))),
    };
  }

  /**
   * What the address says, with the saved changes where those win.
   * @param isOpening whether the page is, as after a reload
   */
  async read(fields: Fields, usesWork: boolean, isOpening: boolean): Promise<Changes> {
    const { edits, backward } = this.#saved;
    const linked = await this.#changesIn(fields);
    const isNewer = (key: string) => isOpening && isNewerThanAddress(key);
    const keepsEdits = isNewer(this.#keys.edits) || (usesWork && !linked.edits.length);
    const keepsSteps =
      isNewer(this.#keys.steps) || (usesWork && !linked.backward && !!backward?.steps.length);
    const own = await this.#checked({
      edits: keepsEdits ? edits : [],
      backward: keepsSteps ? backward : null,
    });
    return {
      edits: (keepsEdits ? own : linked).edits,
      backward: (keepsSteps ? own : linked).backward,
    };
  }

  /**
   * Shows a state that came from the address. The user's own changes are set aside, if it lacks them.
   * @param isLink false for an entry of the browser's history that this page has written
   */
  show(state: State, isLink: boolean, isOpening: boolean) {
    const keys = this.#keys;
    const earlier = this.#saved;
    const wasLinked = !!saved(keys.isLinked);
    this.#store.update(state);
    save(keys.edits, state.edits);
    save(keys.steps, state.backward);
    const isWhole = includes(state, earlier);
    save(keys.isLinked, isWhole && includes(earlier, state) ? wasLinked : isLink);
    if ((isLink || isOpening) && !isWhole && !wasLinked) this.setAside(earlier);
  }

  setAside(changes: Changes | null) {
    save(this.#keys.aside, changes);
    this.onAside();
  }

  async bringBack() {
    const { aside } = this;
    if (!aside) return;
    this.#store.update(await this.#checked(aside));
    this.setAside(null);
  }

  /** @param backward as it was when the user switched it off */
  saveResting(backward: State["backward"]) {
    save(this.#keys.resting, backward);
  }

  async resting() {
    return (await this.#checked({ edits: [], backward: saved(this.#keys.resting) })).backward;
  }

  /** Saved work is checked as a link is: the server may have another model of that name by now. */
  async #checked(changes: Changes) {
    return this.#changesIn(fieldsOf(writeLink(await this.write(changes))));
  }

  async #changesIn(fields: Fields): Promise<Changes> {
    const known = this.#known;
    const edits = await readEdits(fields, known.wiring, known.limits);
    const backward = fields.peek("label") ? readFields(fields, known) : null;
    return { edits, backward: await backward };
  }
}
