/**
 * Numbers that change with every move of the pen. No one can read sixty a second, and laying them
 * out costs more than painting the maps, so they follow at most ten times a second, all together.
 */

import { setText } from "../common/dom.ts";
import { pending } from "../common/tasks.ts";

const PAUSE_MS = 100;
const waiting: Map<Element, string> = new Map();
let isPausing = false;

export function setLiveNumber(element: Element, text: string) {
  waiting.set(element, text);
  pending.add(waiting);
  if (isPausing) return;
  isPausing = true;
  queueMicrotask(showAndPause);
}

/** Shows every waiting number now. */
export function flushLiveNumbers() {
  for (const [element, text] of waiting) setText(element, text);
  waiting.clear();
  pending.delete(waiting);
}

function showAndPause() {
  isPausing = waiting.size > 0;
  flushLiveNumbers();
  if (isPausing) setTimeout(showAndPause, PAUSE_MS);
}
