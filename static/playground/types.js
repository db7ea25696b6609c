/** What the page and each of its tabs expect of one another. */

/** @typedef {number | number[]} Size one number, or rows and columns */
/** @typedef {[plane: number, row: number, column: number]} Cell a place among a tab's outputs */
/** @typedef {Node | string} Content */

/**
 * @template Doc
 * @typedef {object} Example
 * @property {string} id links hold it, so neither it nor its `doc` may change
 * @property {string} title
 * @property {string} note what it teaches
 * @property {Doc} doc
 * @property {Cell} [cell] the one to open on
 */

/**
 * One tab. Its `Doc` is plain JSON: all that the user has typed and chosen there.
 * @template Doc
 * @typedef {object} Tab
 * @property {string} title
 * @property {string} about
 * @property {Example<Doc>[]} examples
 * @property {(keyof Doc)[]} [kept] what stays as it is when another example is chosen
 * @property {boolean} [canHide] whether its answers can be hidden
 * @property {(doc: unknown) => void} check throws a `Refusal` if the page cannot hold it
 * @property {(context: Context<Doc>) => View<Doc>} open
 */

/**
 * @template Doc
 * @typedef {object} Context
 * @property {() => Doc} doc
 * @property {(change: Partial<Doc>, gesture?: string) => void} update may throw as `check` does
 * @property {import("./link.js").Answers} answers
 * @property {() => void} answered to be called when `answers` has been changed
 * @property {() => Promise<string>} problem why there are no results to go by, if there are none
 * @property {() => void} refresh solves again, after a change that the document does not hold
 * @property {(cell: Cell) => void} pick
 * @property {(cell: Cell | null) => void} point
 * @property {(text: string) => void} tell with no text, says what is wrong with a field, if any is
 */

/**
 * @template Doc
 * @typedef {object} View
 * @property {Content[]} settings
 * @property {Content[]} scene
 * @property {Content[]} [foot]
 * @property {boolean} [isWide] whether it has no cells to explain
 * @property {(doc: Doc) => void} show what needs no solving
 * @property {(doc: Doc) => Promise<Solution>} solve
 * @property {(transfer: DataTransfer) => void} [receive] a paste or drop that no grid took
 */

/**
 * @typedef {object} Solution
 * @property {(isHidden: boolean) => void} show
 * @property {number[][]} planes the rows and columns of each output
 * @property {(cell: Cell, isHidden: boolean) => Promise<Explanation>} [explain]
 * @property {() => Promise<Code>} code
 */

/**
 * @typedef {object} Explanation
 * @property {string} title
 * @property {string} value
 * @property {Content[]} content
 * @property {() => void} mark outlines the cell and what it read
 */

/** @typedef {{numpy?: string, pytorch?: string}} Code */

export {};
