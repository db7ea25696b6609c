/**
 * A page has one table, with a field for each part of its state. The table writes and reads its links,
 * and its saved work. docs/reference/formats.md lists the keys of both.
 */

import { isEqual } from "../common/equal.ts";
import { type Fields, fieldsOf, type Texts, writeLink } from "./fragment.ts";
import { isNewerThanAddress, preferAddress, save, saved } from "./work.ts";

export interface Field<T, State = object> {
  /**
   * Takes its own keys from the link. What is missing or unsound gets its usual value.
   * @param before what the rows above it have read
   */
  read: (fields: Fields, before: Partial<State>) => T | Promise<T>;
  /** It leaves out a usual value. */
  write: (value: T) => Texts | Promise<Texts>;
  /** For a value that is the user's work, which the tab keeps. */
  saved?: {
    key: string;
    /** Whether a saved value is worth bringing back. */
    isWork: (value: T) => boolean;
    /** For a value that is stored in another form. */
    toJson?: (value: T) => unknown;
    fromJson?: (json: any) => T;
  };
}

export type Table<State> = { [Key in keyof State]: Field<State[Key], State> };

/** How a page has come to an address. */
export interface Arrival {
  /** Whether the address names no input of its own, and so opens the user's saved work. */
  usesWork: boolean;
  /** Whether the page is loading, as after a reload. */
  isOpening: boolean;
}

/** A value with one key. `parse` gives nothing if the text is unsound. */
export function textField<T>(
  key: string,
  usual: T,
  parse: (text: string) => T | null | undefined,
  format: (value: NonNullable<T>) => string = String,
): Field<T> {
  const textOf = (value: T) => (value === null || value === undefined ? null : format(value));
  return {
    read: (fields) => fields.take(key, parse) ?? usual,
    write: (value) => ({ [key]: textOf(value) !== textOf(usual) && textOf(value) }),
  };
}

export const choiceField = <T extends string | number, Usual extends T | null>(
  key: string,
  options: readonly T[],
  usual: Usual,
) => textField<T | Usual>(key, usual, (text) => options.find((one) => String(one) === text));

/** Off, unless the link says 1. */
export const flagField = (key: string): Field<boolean> => ({
  read: (fields) => !!fields.choice(key, ["1"]),
  write: (isOn) => ({ [key]: isOn && "1" }),
});

export const PRESENTING = flagField("present");

const rowsOf = <State>(table: Table<State>) =>
  Object.entries(table) as [keyof State, Field<any, State>][];

export async function writeState<State>(table: Table<State>, state: State): Promise<Texts> {
  const texts = await Promise.all(rowsOf(table).map(([name, field]) => field.write(state[name])));
  return Object.assign({}, ...texts);
}

/** Keeps every part that is sound. Given an `arrival`, saved work fills in what the link leaves out. */
export async function readState<State>(table: Table<State>, fields: Fields, arrival?: Arrival) {
  const state: Partial<State> = {};
  for (const [name, field] of rowsOf(table)) {
    state[name] = await field.read(fields, state);
    if (arrival && (await prefersSaved(field, state[name], arrival)))
      state[name] = await checked(field, savedValue(field), state);
  }
  return state as State;
}

async function prefersSaved<T>(field: Field<T, any>, linked: T, { usesWork, isOpening }: Arrival) {
  if (!field.saved) return false;
  if (isOpening && isNewerThanAddress(field.saved.key)) return true;
  return usesWork && holdsWork(field) && !Object.values(await field.write(linked)).some(Boolean);
}

/** Saved work is checked as a link is: the server may have another model of that name by now. */
export async function checked<T>(field: Field<T, any>, value: T | null, before = {}): Promise<T> {
  return field.read(fieldsOf(writeLink(value === null ? {} : await field.write(value))), before);
}

/** @returns null if there is none. It is not checked yet. */
export function savedValue<T>({ saved: own }: Field<T, any>): T | null {
  const json = own ? saved(own.key) : null;
  return json !== null && own?.fromJson ? own.fromJson(json) : json;
}

function holdsWork<T>(field: Field<T, any>) {
  const value = savedValue(field);
  return value !== null && !!field.saved?.isWork(value);
}

export const hasWork = <State>(table: Table<State>) =>
  rowsOf(table).some(([, field]) => holdsWork(field));

export function saveValue<T>({ saved: own }: Field<T, any>, value: T) {
  if (own) save(own.key, own.toJson ? own.toJson(value) : value);
}

export function saveChanges<State>(table: Table<State>, state: State, before: State) {
  for (const [name, field] of rowsOf(table))
    if (state[name] !== before[name]) saveValue(field, state[name]);
}

/** After Back, or a link in the same tab, a reload must show the address and not what was saved. */
export function preferAddressFor<State>(table: Table<State>) {
  for (const [, field] of rowsOf(table)) if (field.saved) preferAddress(field.saved.key);
}

/** `state`, with the very values of `now` where they are equal, so that no view takes them for new. */
export function keepingEqual<State extends object>(state: State, now: State): State {
  const kept = { ...state };
  for (const name of Object.keys(state) as (keyof State)[])
    if (isEqual(state[name], now[name])) kept[name] = now[name];
  return kept;
}
