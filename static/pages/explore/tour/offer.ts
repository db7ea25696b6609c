/** The button that starts the tour. It stands out until the user has taken it. */

import { sizeOf, sum } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { isDone, markDone } from "../../../state/work.ts";
import type { Store } from "../store.ts";
import type { Wiring } from "../wiring.ts";

/** The tour shows whole layers at every move of the pen, so a larger network has none. */
const MOST_VALUES = 300_000;

export const hasTour = ({ layers, classes }: Wiring) =>
  classes.length > 0 && sum(layers.map(({ shape }) => sizeOf(shape))) <= MOST_VALUES;

export function offerTour(store: Store, wiring: Wiring, load: () => void) {
  const button = find("#start-tour", HTMLButtonElement);
  button.hidden = !hasTour(wiring);
  button.classList.toggle("main", !isDone("toured"));
  button.addEventListener("click", () =>
    store.update({ tour: store.state.tour ? null : "pixels", selection: null, focus: null }),
  );
  store.subscribe(({ tour }, before) => {
    if (tour === before.tour) return;
    button.ariaPressed = String(!!tour);
    button.classList.remove("main");
    markDone("toured");
    if (tour) load();
  });
}
