/** The fragment of a playground link, written and read back. */

import { Fields } from "../../state/fragment.ts";
import { unpack } from "../../state/packing.ts";
import type { Cell } from "../../state/playground-link.ts";
import { type Page, VERSION } from "../../state/playground-link.ts";
import type { Example, Tab } from "./types.ts";

const MOST_BYTES = 1_000_000;

export function pageOf(tab: string, { id, doc, cell = [0, 0, 0] }: Example<any>): Page {
  return { tab, doc, example: id, cell, isHidden: false, origin: null, answers: {} };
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
