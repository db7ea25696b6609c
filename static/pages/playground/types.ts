/** What the page and each of its tabs expect of one another. */

import type { Controls, Owner } from "../../components/controls.ts";
import type { Box } from "../../components/marks.ts";
import type { Content } from "../../components/view.ts";
import type { Cell } from "../../state/playground-link.ts";
import type { Given } from "./parts/settings.ts";

/** By grid, and then by "row,column". */
export type Answers = Record<string, Record<string, string>>;

/** What one tab shows. It is saved in this form. */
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

export interface State {
  tab: string;
  /** Of each tab that has been open. */
  pages: Record<string, Page>;
  presenting: boolean;
}

export interface Example<Doc> {
  /** Links hold it, so neither it nor its `doc` may change. */
  id: string;
  title: string;
  /** What it teaches. */
  note: string;
  doc: Doc;
  /** The one to open on. */
  cell?: Cell;
}

/**
 * One tab: views of its document. They are also given the last solution that there was.
 * It may be that of an earlier document, of other sizes.
 */
export interface Tab<Doc, Solved extends Solution = Solution> {
  title: string;
  /** The page's one sentence: its bold start, and the rest. */
  headline: [string, string];
  examples: Example<Doc>[];
  /** What stays as it is when another example is chosen. */
  kept?: (keyof Doc)[];
  /** Whether its answers can be hidden. */
  canHide?: boolean;
  /** Whether it has no cells to explain. */
  isWide?: boolean;
  /** Whether the scene is low and its working short, so that they fit one above the other. */
  isLow?: (doc: Doc) => boolean;
  /** The settings that the results depend on. The unusual ones are named below the scene. */
  given?: (doc: Doc) => Given;
  /** Throws a `Refusal` if the page cannot hold it. */
  check: (doc: unknown) => void;
  /** Adds what must change with any change. */
  complete?: (change: Partial<Doc>, doc: Doc) => Partial<Doc>;
  solve: (doc: Doc) => Solved | Promise<Solved>;
  settings: (doc: Doc, context: Context<Doc>, solved?: Solved) => Content;
  scene: (doc: Doc, context: Context<Doc>, solved?: Solved) => Content;
  foot?: (doc: Doc, context: Context<Doc>, solved?: Solved) => Content;
  /** A paste or drop that no grid took. */
  receive?: (transfer: DataTransfer, context: Context<Doc>) => void;
}

export interface Context<Doc = any> extends Owner<Doc> {
  controls: Controls<Doc>;
  readonly isHidden: boolean;
  answers: Answers;
  /** The cell whose working is on show. */
  readonly explained: Cell | null;
  marksOf: (grid: string) => Box[];
  pick: (cell: Cell) => void;
  point: (cell: Cell | null) => void;
  tell: (words: string) => void;
  /** Waits for the typing to be read. It then says why there are no results, if there are none. */
  finished: () => Promise<string>;
  /** Solves again, after a change that the document does not hold. */
  refresh: () => void;
  /** Makes a part once, and keeps it while the problem is open. */
  keep: <T>(name: string, create: () => T) => T;
  addInput: (input: Input) => void;
}

/** A part that holds what the user has entered, and the document does not have yet. */
export interface Input {
  readonly mistake?: string;
  finished?: () => Promise<void>;
  /** Shows the document again. */
  forget: () => void;
}

export interface Solution {
  /** The rows and columns of each output. */
  planes: number[][];
  explain?: (cell: Cell, context: Context) => Explanation;
  code: () => Code | Promise<Code>;
}

export interface Explanation {
  title: string;
  value?: number;
  content: Content;
  /** Outlines of what the cell read, by the name of their grid. */
  marks: Record<string, Box[]>;
}

export type Code = { numpy?: string; pytorch?: string };
