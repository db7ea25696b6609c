/** Above the layers: what is edited, what that costs on the samples, and the way back. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { track } from "../../../common/tasks.ts";
import { _, share } from "../../../common/text.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { Parts } from "../parts.ts";
import { hasOtherWeights, type State, stepsOf } from "../store.ts";
import { changesOf } from "./edits.ts";
import type { SavedChanges } from "./saved.ts";

export type Accuracy = ReturnType<typeof measureAccuracy>;

const isChanged = ({ edits, backward }: Pick<State, "edits" | "backward">) =>
  edits.length > 0 || !!backward?.steps.length;

/** That of the changed network, in words. They are busy while they are out of date. */
export function measureAccuracy({ engine, graph, wiring, store }: Parts) {
  const words = signal("");
  const isBusy = signal(false);
  const { labelled, clothes, reads_digits: readsDigits } = graph;
  const progress = new ProgressTask(
    labelled
      ? _("Reading your data")
      : clothes
        ? _("Reading the samples")
        : _("Reading the sample digits"),
  );
  store.subscribe((state, before, gesture) => {
    if (!hasOtherWeights(state, before) && state.backward?.steps === before.backward?.steps) return;
    isBusy.value = isChanged(state) && !!(labelled || readsDigits || clothes);
    if (!isBusy.value) {
      words.value = "";
      return progress.cancel();
    }
    progress.run(
      async (next) => {
        const usual = await engine.accuracy({}, { each: 0 }, next());
        const trial = changesOf(state, wiring);
        const { correct, total } = await engine.accuracy(trial, { each: 0 }, next());
        const figures = { total, now: share(correct / total), was: share(usual.correct / total) };
        words.value = labelled
          ? _("Accuracy on your %(total)s pictures: %(now)s; unedited, %(was)s", figures)
          : clothes
            ? _("Accuracy on %(total)s sample pictures: %(now)s; unedited, %(was)s", figures)
            : _("Accuracy on %(total)s sample digits: %(now)s; unedited, %(was)s", figures);
        isBusy.value = false;
      },
      { requests: 2, delay: gesture === "type" ? REST_MS : 0 },
    );
  });
  return { words, isBusy, progress };
}

export function editsBanner(
  { wiring, store, stage }: Parts,
  { words, isBusy, progress }: Accuracy,
) {
  const edits = store.get("edits");
  const backward = store.get("backward");
  if (!isChanged({ edits, backward })) return null;
  const count = stepsOf({ backward }).length;
  const buttons = edits.map(({ layer, filter, off }) => {
    const unit = wiring.middleOf(wiring.layer(layer), filter);
    const label = off
      ? _("%(layer)s[%(filter)s] is off", { layer, filter })
      : _("%(layer)s[%(filter)s] has new weights", { layer, filter });
    return html`<button class="button"
      @click=${() => store.select({ ...unit, level: "filter" })}>${label}</button>`;
  });
  const reset = () => {
    store.update({
      edits: [],
      backward: backward && { ...backward, steps: [], shows: "gradients" },
    });
    stage.cursor.focus({ preventScroll: true });
  };
  return html`
    <div class="list">
      ${backward?.steps.length ? _("Steps taken: %(count)s", { count }) : null}${buttons}
    </div>
    <p id="accuracy" role="status" aria-busy=${isBusy.value}>${words.value}</p>
    ${progress.element}
    <button type="button" id="reset" class="button" @click=${reset}>${_("Reset")}</button>`;
}

/** Offers the user's own edits and steps, after a link has taken their place. */
export function asideBanner({ stage }: Parts, savedChanges: SavedChanges) {
  if (!savedChanges.aside) return null;
  const button = (label: string, act: () => void) => {
    const press = () => {
      act();
      stage.cursor.focus({ preventScroll: true });
    };
    return html`<button class="button" @click=${press}>${label}</button>`;
  };
  return html`
    <p>${_("A link has set your edits and steps aside.")}</p>
    ${button(_("Bring them back"), () => track(savedChanges.bringBack()))}
    ${button(_("Discard them"), () => savedChanges.setAside(null))}`;
}
