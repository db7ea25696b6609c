/**
 * Numbers that change with every move of the pen. No one can read sixty a second, and laying them
 * out costs more than painting the maps, so they follow at most ten times a second, all together.
 */

import { untracked } from "@preact/signals-core";
import { setText } from "../common/dom.ts";
import { pending } from "../common/tasks.ts";

const PAUSE_MS = 100;
const waiting: Map<object, () => void> = new Map();
let isPausing = false;

/** Of one owner's calls within a pause, only the last is shown. */
export function showLive(owner: object, show: () => void) {
  waiting.set(owner, show);
  pending.add(waiting);
  if (isPausing) return;
  isPausing = true;
  queueMicrotask(showAndPause);
}

export const setLiveNumber = (element: Element, text: string) =>
  showLive(element, () => setText(element, text));

/** Shows every waiting number now. */
export function flushLiveNumbers() {
  for (const show of waiting.values()) untracked(show);
  waiting.clear();
  pending.delete(waiting);
}

function showAndPause() {
  isPausing = waiting.size > 0;
  flushLiveNumbers();
  if (isPausing) setTimeout(showAndPause, PAUSE_MS);
}
