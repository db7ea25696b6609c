/** The fragment of a playground link, written and read back. */

import { Fields, writeFields } from "../../state/fragment.ts";
import { pack, unpack } from "../../state/packing.ts";
import type { Cell, Example, Tab } from "./types.ts";

/** Links of a version that has been released must go on opening. */
const VERSION = 1;
const MOST_BYTES = 1_000_000;

/** By grid, and then by "row,column". */
export type Answers = Record<string, Record<string, string>>;

/** What one tab shows. */
export interface Page {
  tab: string;
  doc: any;
  /** Null once it has been edited. */
  example: string | null;
  cell: Cell;
  /** Whether the answers are. */
  isHidden: boolean;
  /** The layer and map on the Explore page that it came from. */
  origin: string | null;
  /** What has been typed in hidden outputs; a link does not carry them. */
  answers: Answers;
  /** Whether a link has brought the problem, and the user has not changed it. */
  isLinked?: boolean;
}

export function pageOf(tab: string, { id, doc, cell = [0, 0, 0] }: Example<any>): Page {
  return { tab, doc, example: id, cell, isHidden: false, origin: null, answers: {} };
}

export async function writeLink(
  page: Page,
  { presenting, isPlainExample }: { presenting: boolean; isPlainExample: boolean },
): Promise<string> {
  const fields = {
    tab: page.tab,
    example: page.example,
    from: page.origin,
    cell: page.cell.join(),
    hide: page.isHidden && "1",
    present: presenting && "1",
    state: !isPlainExample && (await pack(page.doc)),
  };
  return writeFields(fields, VERSION);
}

/** Keeps every part that is sound. */
export async function readLink(
  fragment: string,
  tabs: Map<string, Tab<any>>,
): Promise<{
  page: Page;
  presenting: boolean;
  names: { tab: boolean; problem: boolean };
  isNewer: boolean;
  damaged: string[];
}> {
  const fields = new Fields(fragment, VERSION);
  const names = {
    tab: !!fields.peek("tab"),
    problem: !!(fields.peek("example") || fields.peek("state")),
  };
  const tab = fields.choice("tab", [...tabs.keys()]) ?? [...tabs.keys()][0];
  const { examples, check } = tabs.get(tab) as Tab<any>;
  const example = fields.take("example", (text) => examples.find(({ id }) => id === text));
  const page = pageOf(tab, example ?? examples[0]);
  const unpacked = await unpack(fields.peek("state"), MOST_BYTES)
    .then((doc) => {
      check(doc);
      return doc;
    })
    .catch(() => null);
  const doc = fields.take("state", () => unpacked);
  if (doc) Object.assign(page, { doc, example: example?.id ?? null });
  const origin = fields.take("from", (text) => text.match(/^[^\s,]{1,80},\d{1,6}$/)?.[0]);
  const cell = fields.take("cell", (text) => text.match(/^(\d{1,6}),(\d{1,6}),(\d{1,6})$/));
  if (cell) page.cell = cell.slice(1).map(Number) as Cell;
  page.origin = doc && origin;
  page.isHidden = !!fields.choice("hide", ["1"]);
  const presenting = !!fields.choice("present", ["1"]);
  return { page, presenting, names, ...fields.health };
}
