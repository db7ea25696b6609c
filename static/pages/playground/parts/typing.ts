/** Typing in a grid's cells. A number takes effect at once; other text stays, with its cause. */

import { reasonFor } from "../../../common/errors.ts";
import { exact } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { plainNumber, readNumber } from "../../../components/input/typed.ts";
import type { Grid } from "./grid.ts";

/** The numbers behind a grid. */
export interface Numbers {
  get: (place: number[]) => number;
  set: (place: number[], value: number) => void;
}

/** A fraction takes effect once the typing has paused this long. */
const PAUSE_MS = 400;

export function listenForTyping(grid: Grid, numbers: Numbers) {
  /** What each held when it was entered. */
  const originals: WeakMap<HTMLInputElement, number> = new WeakMap();
  let timer = 0;

  /** @param isDone whether text that is no number is now a mistake */
  async function read(field: HTMLInputElement, place: number[], isDone: boolean) {
    const [text, wasValid] = [field.value, field.validity.valid];
    const original = originals.get(field) ?? numbers.get(place);
    let value =
      [numbers.get(place), original].find((each) => exact(each) === text) ??
      plainNumber(text.trim() || "0");
    let mistake = "";
    // Until it has been read, the text must not be written over.
    if (isDone && value === null) field.setCustomValidity(" ");
    try {
      value ??= await readNumber(text);
    } catch (error) {
      if (!isDone && wasValid) return;
      const about = {
        title: grid.title,
        row: place[0],
        column: place[1],
        reason: reasonFor(error),
      };
      mistake = _("%(title)s, row %(row)s, column %(column)s: %(reason)s", about);
    }
    if (field.value !== text) return;
    field.setCustomValidity(mistake);
    // On the way to a mistake such as 12x, the 12 took effect.
    if (grid.placeOf(field)) numbers.set(place, value ?? original);
  }

  function on(type: string, act: (field: HTMLInputElement, place: number[], event: any) => void) {
    grid.element.addEventListener(type, (event) => {
      const place = grid.placeOf(event.target);
      if (!place || (event as InputEvent).isComposing) return;
      act(event.target as HTMLInputElement, place, event);
    });
  }

  const finish = (field: HTMLInputElement, place: number[]) => {
    clearTimeout(timer);
    read(field, place, true);
  };
  on("focusin", (field, place) => {
    originals.set(field, numbers.get(place));
    if (field.validity.valid) field.value = exact(numbers.get(place));
    field.select();
  });
  for (const type of ["input", "compositionend"]) {
    on(type, (field, place) => {
      clearTimeout(timer);
      if (plainNumber(field.value) !== null) read(field, place, false);
      else if (field.value.trim()) timer = setTimeout(() => read(field, place, false), PAUSE_MS);
    });
  }
  on("focusout", finish);
  on("keydown", (field, place, { key }) => {
    if (key === "Escape") field.value = exact(originals.get(field) ?? numbers.get(place));
    if (key === "Escape" || (key === "Enter" && field.matches(":focus"))) finish(field, place);
  });
}
