/** The button that starts the tour. It stands out until the user has taken it. */

import { sizeOf, sum } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { isDone, markDone } from "../../../state/work.ts";
import type { Parts } from "../parts.ts";
import type { Wiring } from "../wiring.ts";

/** It has a tour of its own. */
export const PHOTO_MODEL = "mobilenet";
/** The usual tour shows whole layers at every move of the pen, so a larger network has none. */
const MOST_VALUES = 300_000;

export const hasTour = (model: string, { layers, classes }: Wiring) =>
  model === PHOTO_MODEL ||
  (classes.length > 0 && sum(layers.map(({ shape }) => sizeOf(shape))) <= MOST_VALUES);

export function offerTour({ store, wiring, graph }: Parts, load: () => void) {
  const first = graph.id === PHOTO_MODEL ? "edges" : "pixels";
  const button = find("#start-tour", HTMLButtonElement);
  button.hidden = !hasTour(graph.id, wiring);
  button.classList.toggle("main", !isDone("toured"));
  button.addEventListener("click", () =>
    store.update({ tour: store.state.tour ? null : first, selection: null, focus: null }),
  );
  store.subscribe(({ tour }, before) => {
    if (tour === before.tour) return;
    button.ariaPressed = String(!!tour);
    button.classList.remove("main");
    markDone("toured");
    if (tour) load();
  });
}
