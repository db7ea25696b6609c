/**
 * A grid of numbers to type in. A number takes effect as it is typed. Other text stays in its cell
 * with the reason, and what it began with is taken back.
 */

import { batch, signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { reasonFor } from "../common/errors.ts";
import { exact, short } from "../common/numbers.ts";
import { pending, track } from "../common/tasks.ts";
import { plainNumber, readNumber } from "./input/typed.ts";
import { type Cell, type Numbers, numberGrid, type Place, placeName } from "./number-grid.ts";
import { follow, validity } from "./view.ts";

/** The numbers behind the grid. */
export interface Source {
  get: (place: Place) => number | undefined;
  /** It may throw a `Refusal`, which is then the cell's mistake. */
  set: (place: Place, value: number) => void;
  /** Called as typing starts in a cell, if setting its old number again would not put all back. */
  remember?: () => () => void;
}

/** What has been typed in a cell, until it is finished and sound. */
interface Draft {
  place: Place;
  text: string;
  mistake: string;
  /** The cell's number before the typing. */
  original: number;
  takeBack: () => void;
}

/** A fraction takes effect once the typing has paused this long. */
const PAUSE_MS = 400;

export class KernelEditor {
  /** By place. They last while the grid changes size, or is out of sight. */
  #drafts = signal<Record<string, Draft | undefined>>({});
  #focused = signal("");
  #reading = new Set<Promise<void>>();
  #timer = 0;
  #source;

  constructor(source: Source) {
    this.#source = source;
  }

  /** The first cell of the grid whose text cannot be used, if there is one. */
  get mistake() {
    return Object.values(this.#drafts.value).find(
      (draft) => draft?.mistake && this.#source.get(draft.place) !== undefined,
    );
  }

  /** Resolves once every cell that has been left is read. */
  async finished() {
    await Promise.all(this.#reading);
  }

  /**
   * Drops what has been typed, for when the numbers are replaced.
   * @param isReplaced by default, every cell is
   */
  forget(isReplaced: (place: Place) => boolean = () => true) {
    for (const draft of Object.values(this.#drafts.peek()))
      if (draft && isReplaced(draft.place)) this.#keep(draft.place, undefined);
  }

  /** For a paste, listen on an element around it, and ask `placeOf` for the cell. */
  view({ write = short, className = "", ...numbers }: Numbers) {
    const field = (cell: Cell) => this.#field(cell);
    const grid = () => numberGrid({ ...numbers, write, className: `edit ${className}`, field });
    return html`${follow(grid)}`;
  }

  #field({ place, value, text, colours }: Cell) {
    const draft = this.#drafts.value[String(place)];
    const isFocused = this.#focused.value === String(place);
    return html`<input
      type="text"
      tabindex="-1"
      size="1"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      aria-label=${placeName(place)}
      .value=${live(draft?.text ?? (isFocused ? exact(value ?? 0) : text))}
      ${colours}
      ${validity(draft?.mistake ?? "")}
      @focus=${() => this.#enter(place)}
      @blur=${() => this.#leave(place)}
      @input=${(event: InputEvent) => this.#type(place, event)}
      @compositionend=${(event: InputEvent) => this.#type(place, event)}
      @keydown=${(event: KeyboardEvent) => this.#press(place, event)}
    />`;
  }

  #draftAt(place: Place) {
    return this.#drafts.peek()[String(place)];
  }

  #keep(place: Place, draft: Draft | undefined) {
    this.#drafts.value = { ...this.#drafts.peek(), [String(place)]: draft };
  }

  #begin(place: Place): Draft {
    const original = this.#source.get(place) ?? 0;
    const takeBack = this.#source.remember?.() ?? (() => this.#set(place, original));
    return { place, text: "", mistake: "", original, takeBack };
  }

  #enter(place: Place) {
    const draft = this.#draftAt(place);
    // Other cells may have changed since this one was left with its mistake.
    if (draft?.mistake)
      this.#keep(place, { ...this.#begin(place), text: draft.text, mistake: draft.mistake });
    this.#focused.value = String(place);
  }

  #type(place: Place, { target, isComposing }: InputEvent) {
    const text = (target as HTMLInputElement).value;
    this.#keep(place, { ...(this.#draftAt(place) ?? this.#begin(place)), text });
    this.#endPause();
    if (isComposing) return;
    if (plainNumber(text) !== null) this.#read(place, false);
    else if (text.trim()) this.#readAfterPause(place);
  }

  #readAfterPause(place: Place) {
    pending.add(this);
    this.#timer = setTimeout(() => {
      this.#endPause();
      track(this.#read(place, false));
    }, PAUSE_MS);
  }

  #endPause() {
    clearTimeout(this.#timer);
    pending.delete(this);
  }

  #press(place: Place, event: KeyboardEvent) {
    const { key, isComposing } = event;
    const draft = this.#draftAt(place);
    if (!draft || isComposing) return;
    if (key === "Enter") this.#finish(place);
    if (key !== "Escape") return;
    event.preventDefault(); // Or else it would also close what holds the grid.
    this.#keep(place, undefined);
    draft.takeBack();
  }

  #leave(place: Place) {
    this.#focused.value = "";
    this.#finish(place);
  }

  #finish(place: Place) {
    this.#endPause();
    const reading = track(this.#read(place, true));
    this.#reading.add(reading);
    reading.finally(() => this.#reading.delete(reading));
  }

  /** @param isDone whether text that is no number is now a mistake */
  async #read(place: Place, isDone: boolean) {
    const draft = this.#draftAt(place);
    if (!draft) return;
    const { text, original } = draft;
    const isCurrent = () => this.#draftAt(place)?.text === text;
    let value = exact(original) === text ? original : plainNumber(text.trim() || "0");
    try {
      value ??= await readNumber(text);
      if (!isCurrent()) return;
      const read = value;
      batch(() => {
        this.#set(place, read);
        this.#keep(place, isDone ? undefined : { ...draft, mistake: "" });
      });
    } catch (error) {
      const mayBeUnfinished = value === null && !isDone && !draft.mistake;
      if (mayBeUnfinished || !isCurrent()) return;
      // On the way to a mistake such as 12x, the 12 took effect.
      draft.takeBack();
      this.#keep(place, { ...draft, mistake: reasonFor(error) });
    }
  }

  #set(place: Place, value: number) {
    const now = this.#source.get(place);
    if (now !== undefined && now !== value) this.#source.set(place, value);
  }
}
