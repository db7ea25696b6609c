/** Scrolling to what a link or a step is about, on a page where the pad may stay at the top. */

import { location } from "../../common/host.ts";
import { displayIs } from "../../state/switches.ts";

/** How much of the top of the screen the pad or the header covers, once the page has scrolled. */
export function coveredHeight() {
  const staying = [...document.querySelectorAll(".input-panel, .masthead")].filter(
    (one) => getComputedStyle(one).position === "sticky",
  );
  return Math.max(0, ...staying.map((one) => one.clientHeight));
}

/** Scrolls as little as shows all of it, or else its top. */
export function bringIntoView(element: Element) {
  if (displayIs("slide")) return;
  const { top, bottom } = element.getBoundingClientRect();
  scrollBy({ top: Math.min(top - coveredHeight(), Math.max(0, bottom - innerHeight)) });
}

/** Whether a link has led here. After a reload or Back, the browser restores the place by itself. */
export function isFromLink() {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "navigate" && location.hash.length > 1;
}
