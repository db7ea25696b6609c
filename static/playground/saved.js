/** The playground's tabs and the answers to their problems, as part of the user's work. */

import { preferAddress, save, saved } from "../common/work.js";

/** @import {Answers, Page} from "./link.js" */

const MOST_PROBLEMS = 50;

/**
 * A problem from a link does not take the place of one that the user has typed.
 * @param {Page} page
 * @param {(page: Page) => boolean} isPlainExample
 */
export function savePage(page, isPlainExample) {
  const earlier = savedPage(page.tab);
  const hasTyped = earlier && !earlier.isLinked && !isPlainExample(earlier);
  save("tab", page.tab);
  if (page.isLinked && hasTyped) preferAddress("tab");
  else save(`tab ${page.tab}`, page);
  const key = keyOf(page);
  /** @type {[number, Answers][]} */
  const others = (saved("answers") ?? []).filter((/** @type {unknown[]} */ [one]) => one !== key);
  const own = Object.keys(page.answers).length ? [[key, page.answers]] : [];
  save("answers", [...others, ...own].slice(-MOST_PROBLEMS));
}

/**
 * @param {string} [tab] by default, the one that was last open
 * @returns {Page | null}
 */
export const savedPage = (tab = saved("tab")) => saved(`tab ${tab}`);

/**
 * Answers belong to their problem, however the user comes back to it.
 * @param {Page} page
 * @returns {Page}
 */
export function withAnswers(page) {
  return { ...page, answers: new Map(saved("answers")).get(keyOf(page)) ?? {} };
}

/**
 * A hash of the problem, whose numbers may be too many to save fifty times.
 * @param {Page} page
 */
function keyOf({ tab, doc }) {
  let hash = 0;
  for (const letter of JSON.stringify([tab, doc]))
    hash = (Math.imul(hash, 1_000_003) + letter.charCodeAt(0)) | 0;
  return hash;
}
