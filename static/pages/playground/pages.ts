/** Where a tab's page comes from and goes to: an example, a link, or the user's saved work. */

import { isEqual } from "../../common/equal.ts";
import { history, location } from "../../common/host.ts";
import { readState } from "../../state/fields.ts";
import { fieldsOf, troubleWith } from "../../state/fragment.ts";
import { fragmentOf, tableOf } from "../../state/playground-link.ts";
import { preferAddress, save, saved } from "../../state/work.ts";
import { TABS } from "./tabs/tabs.ts";
import type { Answers, Page } from "./types.ts";

const MOST_PROBLEMS = 50;

export function pageOf(tab: string, { id, doc, cell = [0, 0, 0] } = TABS[tab].examples[0]): Page {
  return { tab, doc, example: id, cell, isHidden: false, origin: null, answers: {} };
}

export const exampleOf = ({ tab, example }: Pick<Page, "tab" | "example">) =>
  TABS[tab].examples.find(({ id }) => id === example);

const isPlainExample = (page: Page) => isEqual(exampleOf(page)?.doc, page.doc);

/** Keeps every part that is sound. */
export async function readAddress() {
  const fields = fieldsOf(location.hash.slice(1));
  const namesTab = !!fields.peek("tab");
  const namesProblem = !!(fields.peek("example") || fields.peek("state"));
  const link = await readState(tableOf(TABS), fields);
  const { doc, example, origin, isHidden, presenting } = link;
  const usual = pageOf(link.tab, exampleOf(link));
  const page = withAnswers({
    ...usual,
    ...(doc ? { doc, example, origin } : {}),
    cell: link.cell ?? usual.cell,
    isHidden,
    // An entry of the browser's history that this page has written says whose problem it holds.
    isLinked: history.state?.isLinked ?? true,
  });
  return { page, presenting, namesTab, namesProblem, trouble: troubleWith(fields.faults) };
}

export async function linkTo(page: Page, presenting: boolean) {
  const doc = isPlainExample(page) ? null : page.doc;
  return new URL(`#${await fragmentOf({ ...page, doc, presenting })}`, location.href).href;
}

/** A problem from a link does not take the place of one that the user has typed. */
export function savePage(page: Page) {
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
