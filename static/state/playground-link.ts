/** The table of fields of a playground link. The Explore page writes these links too. */

import { flagField, PRESENTING, type Table, textField, writeState } from "./fields.ts";
import { writeLink } from "./fragment.ts";
import { pack } from "./packing.ts";

/** A place among a tab's outputs. */
export type Cell = [plane: number, row: number, column: number];

/** What a link says. What is null is taken from the example, or from the tab's first one. */
interface Link {
  tab: string;
  example: string | null;
  doc: unknown;
  /** The layer and map on the Explore page that the document came from. */
  origin: string | null;
  cell: Cell | null;
  /** Whether the answers are. */
  isHidden: boolean;
  presenting: boolean;
}

/** `check` throws if the tab cannot hold a document. */
type Tabs = Record<string, { examples: { id: string }[]; check: (doc: unknown) => void }>;

const MOST_BYTES = 1_000_000;

/** @param tabs only reading needs them */
export const tableOf = (tabs: Tabs): Table<Link> => ({
  tab: {
    read: (fields) => fields.choice("tab", Object.keys(tabs)) ?? Object.keys(tabs)[0],
    write: (tab) => ({ tab }),
  },
  example: {
    read: (fields, { tab = "" }) =>
      fields.take("example", (text) => tabs[tab].examples.find(({ id }) => id === text)?.id),
    write: (example) => ({ example }),
  },
  doc: {
    read: (fields, { tab = "" }) =>
      fields.takePacked("state", MOST_BYTES, (doc) => {
        tabs[tab].check(doc);
        return doc;
      }),
    write: async (doc) => ({ state: !!doc && (await pack(doc)) }),
  },
  origin: textField<string | null>(
    "from",
    null,
    (text) => text.match(/^[^\s,]{1,80},\d{1,6}$/)?.[0],
  ),
  cell: textField<Cell | null>("cell", null, (text) =>
    /^\d{1,6},\d{1,6},\d{1,6}$/.test(text) ? (text.split(",").map(Number) as Cell) : null,
  ),
  isHidden: flagField("hide"),
  presenting: PRESENTING,
});

export async function fragmentOf(link: Pick<Link, "tab" | "doc"> & Partial<Link>) {
  const { state, ...rest } = await writeState(tableOf({}), link as Link);
  // The long field comes last, so a link that is cut short keeps the others.
  return writeLink({ ...rest, state });
}
