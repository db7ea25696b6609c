/** While anything is edited: what is, what it costs on the samples, and the way back. */

import { find, make, setText } from "../../../common/dom.ts";
import { _, share } from "../../../common/text.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { Engine, Graph } from "../../../engine/engine.ts";
import { hasOtherWeights, type Store, stepsOf } from "../store.ts";
import type { Wiring } from "../wiring.ts";
import { changesOf } from "./edits.ts";

export function connectBanner(
  { engine, wiring, store }: { engine: Engine; wiring: Wiring; store: Store },
  { reads_digits: readsDigits, labelled }: Graph,
) {
  const banner = find("#edits", HTMLElement);
  const [list, accuracy] = [".list", "#accuracy"].map((part) => find(part, HTMLElement, banner));
  const again = find("#accuracy-again", HTMLElement);
  /** @param words null while they are out of date */
  const say = (words: string | null) => {
    for (const place of [accuracy, again]) {
      place.ariaBusy = String(words === null);
      if (words !== null) setText(place, words);
    }
  };
  const progress = new ProgressTask(
    labelled ? _("Reading your data") : _("Reading the sample digits"),
  );
  accuracy.after(progress.element);
  find("#reset", HTMLElement).addEventListener("click", () => {
    const { backward } = store.state;
    store.update({
      edits: [],
      backward: backward && { ...backward, steps: [], shows: "gradients" },
    });
    find("#cursor", HTMLElement).focus({ preventScroll: true });
  });
  store.catchUp((state, before, gesture) => {
    if (!hasOtherWeights(state, before) && state.backward?.steps === before.backward?.steps) return;
    const [{ edits, backward }, count] = [state, stepsOf(state).length];
    banner.hidden = !edits.length && !backward?.steps.length;
    list.replaceChildren(
      ...(backward?.steps.length ? [_("Steps taken: %(count)s", { count })] : []),
      ...edits.map(({ layer, filter, off }) => {
        const words = off
          ? _("%(layer)s[%(filter)s] is off", { layer, filter })
          : _("%(layer)s[%(filter)s] has new weights", { layer, filter });
        const button = make("button", "button", words);
        const unit = wiring.middleOf(wiring.layer(layer), filter);
        button.addEventListener("click", () => store.select({ ...unit, level: "filter" }));
        return button;
      }),
    );
    say(null);
    if (banner.hidden || !(labelled || readsDigits)) {
      say("");
      return progress.cancel();
    }
    progress.run(
      async (next) => {
        const usual = await engine.accuracy({}, { each: 0 }, next());
        const trial = changesOf(state, wiring);
        const { correct, total } = await engine.accuracy(trial, { each: 0 }, next());
        const figures = { total, now: share(correct / total), was: share(usual.correct / total) };
        say(
          labelled
            ? _("Reads %(now)s of your %(total)s pictures; unedited, %(was)s", figures)
            : _("Reads %(now)s of %(total)s sample digits; unedited, %(was)s", figures),
        );
      },
      { requests: 2, delay: gesture === "type" ? REST_MS : 0 },
    );
  });
}
