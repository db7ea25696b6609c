/** The playground's tabs and the answers to their problems, as part of the user's work. */

import type { Answers, Page } from "../../state/playground-link.ts";
import { preferAddress, save, saved } from "../../state/work.ts";

const MOST_PROBLEMS = 50;

/** A problem from a link does not take the place of one that the user has typed. */
export function savePage(page: Page, isPlainExample: (page: Page) => boolean) {
  const earlier = savedPage(page.tab);
  const hasTyped = earlier && !earlier.isLinked && !isPlainExample(earlier);
  save("tab", page.tab);
  if (page.isLinked && hasTyped) preferAddress("tab");
  else save(`tab ${page.tab}`, page);
  const key = keyOf(page);
  const others: [number, Answers][] = (saved("answers") ?? []).filter(
    ([one]: unknown[]) => one !== key,
  );
  const own = Object.keys(page.answers).length ? [[key, page.answers]] : [];
  save("answers", [...others, ...own].slice(-MOST_PROBLEMS));
}

/** @param tab by default, the one that was last open */
export const savedPage = (tab: string = saved("tab")): Page | null => saved(`tab ${tab}`);

/** Answers belong to their problem, however the user comes back to it. */
export function withAnswers(page: Page): Page {
  return { ...page, answers: new Map<number, Answers>(saved("answers")).get(keyOf(page)) ?? {} };
}

/** A hash of the problem, whose numbers may be too many to save fifty times. */
function keyOf({ tab, doc }: Page) {
  let hash = 0;
  for (const letter of JSON.stringify([tab, doc]))
    hash = (Math.imul(hash, 1_000_003) + letter.charCodeAt(0)) | 0;
  return hash;
}
