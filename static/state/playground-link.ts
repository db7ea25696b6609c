/** What a playground link holds, and its fragment. The Explore page writes these links too. */

import { writeFields } from "./fragment.ts";
import { pack } from "./packing.ts";

/** Links of a version that has been released must go on opening. */
export const VERSION = 1;

/** A place among a tab's outputs. */
export type Cell = [plane: number, row: number, column: number];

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
