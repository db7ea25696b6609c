/** The fields of a share link. They are in the fragment, so a drawing reaches no server's log. */

import { host } from "../common/host.ts";
import { _ } from "../common/text.ts";
import { unpack } from "./packing.ts";

/** Links of a version that has been released must go on opening. */
const VERSION = 1;

export type Texts = Record<string, string | false | null | undefined>;
/** What is wrong with a link. `damaged` lists keys. */
export type Faults = { isNewer: boolean; damaged: string[] };

/** The fields that `display.ts` reads, with their values. Either may be added to any address. */
const DISPLAY = { embed: ["1", "bare"], theme: ["light", "dark"] };

const displayFieldsOf = (fields: URLSearchParams) =>
  Object.entries(DISPLAY).flatMap(([key, values]) =>
    values.filter((value) => value === fields.get(key)).map((value) => [key, value]),
  );

/** Leaves out the fields that have no text. A link keeps how this page's own address has it displayed. */
export function writeFields(fields: Texts, version: number) {
  const display = displayFieldsOf(new URLSearchParams(host.location?.hash.slice(1)));
  const all: Texts = { ...fields, ...Object.fromEntries(display) };
  const given = Object.entries(all).flatMap(([key, text]) => (text ? [[key, text]] : []));
  // Coming last, the version also shows whether the link was cut short.
  return String(new URLSearchParams([...given, ["v", String(version)]])).replaceAll("%2C", ",");
}

export const writeLink = (texts: Texts) => writeFields(texts, VERSION);

export const fieldsOf = (fragment: string) => new Fields(fragment, VERSION);

/** @param fields of a link, which otherwise opens with the tab's saved work */
export const namesInput = (fields: URLSearchParams) =>
  ["sample", "strokes", "upload"].some((key) => fields.has(key));

export class Fields {
  #fields;
  #isNewer;
  #damaged;

  /** @param version the newest that this page knows */
  constructor(fragment: string, version: number) {
    this.#isNewer = Number(new URLSearchParams(fragment).get("v")) > version;
    this.#fields = new URLSearchParams(this.#isNewer ? "" : fragment);
    for (const [key] of displayFieldsOf(this.#fields)) this.#fields.delete(key);
    this.#damaged = this.#fields.size && !this.#fields.has("v") ? ["v"] : [];
    this.take("v", (text) => (Number.parseInt(text, 10) === version ? version : null));
  }

  /** A field that has not been taken counts as damaged. */
  get faults(): Faults {
    return { isNewer: this.#isNewer, damaged: [...this.#damaged, ...this.#fields.keys()] };
  }

  peek(key: string) {
    return this.#fields.get(key) ?? "";
  }

  /** @param read gives nothing if the text is unsound */
  take<T>(key: string, read: (text: string) => T | null | undefined): T | null {
    const text = this.#fields.get(key);
    const value = text === null ? null : (read(text) ?? null);
    if (text !== null && value === null) this.#damaged.push(key);
    this.#fields.delete(key);
    return value;
  }

  /**
   * @param room the most bytes that it may unpack to
   * @param read gives nothing, or throws, if the data is unsound
   */
  async takePacked<T>(key: string, room: number, read: (data: any) => T | null | undefined) {
    const value = this.peek(key)
      ? await unpack(this.peek(key), room)
          .then(read)
          .catch(() => null)
      : null;
    return this.take(key, () => value);
  }

  choice<T extends string>(key: string, options: readonly T[]) {
    return this.take(key, (text) => options.find((option) => option === text));
  }
}

/** A sentence for the user, or none. */
export function troubleWith({ isNewer, damaged }: Faults) {
  if (isNewer) return _("This link was made by a newer convscope, and cannot be opened here.");
  if (damaged.includes("v"))
    return _("This link is cut short or damaged. What could be read is shown.");
  const parts = damaged.join(", ").slice(0, 60);
  return damaged.length
    ? _("This link is damaged (%(parts)s). What could be read is shown.", { parts })
    : "";
}
