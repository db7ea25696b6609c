/** What the page and each of its tabs expect of one another. */

import type { Owner } from "../../components/controls.ts";
import type { Answers, Cell } from "../../state/playground-link.ts";

/** One number, or rows and columns. */
export type Size = number | number[];
export type Content = Node | string;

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

/** One tab. Its `Doc` is plain JSON: all that the user has typed and chosen there. */
export interface Tab<Doc> {
  title: string;
  about: string;
  examples: Example<Doc>[];
  /** What stays as it is when another example is chosen. */
  kept?: (keyof Doc)[];
  /** Whether its answers can be hidden. */
  canHide?: boolean;
  /** Throws a `Refusal` if the page cannot hold it. */
  check: (doc: unknown) => void;
  open: (context: Context<Doc>) => View<Doc>;
}

export interface Context<Doc> extends Owner<Doc> {
  answers: Answers;
  /** To be called when `answers` has been changed. */
  answered: () => void;
  /** Why there are no results to go by, if there are none. */
  problem: () => Promise<string>;
  /** Solves again, after a change that the document does not hold. */
  refresh: () => void;
  pick: (cell: Cell) => void;
  point: (cell: Cell | null) => void;
}

export interface View<Doc> {
  settings: Content[];
  scene: Content[];
  foot?: Content[];
  /** Whether it has no cells to explain. */
  isWide?: boolean;
  /** What needs no solving. */
  show: (doc: Doc) => void;
  solve: (doc: Doc) => Promise<Solution>;
  /** A paste or drop that no grid took. */
  receive?: (transfer: DataTransfer) => void;
}

export interface Solution {
  show: (isHidden: boolean) => void;
  /** The rows and columns of each output. */
  planes: number[][];
  explain?: (cell: Cell, isHidden: boolean) => Promise<Explanation>;
  code: () => Promise<Code>;
}

export interface Explanation {
  title: string;
  value: string;
  content: Content[];
  /** Outlines the cell and what it read. */
  mark: () => void;
}

export type Code = { numpy?: string; pytorch?: string };
