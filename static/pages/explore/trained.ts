/** Explore for a network that was trained in this browser, which no server has. */

import { find } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { Readout } from "../../components/input/readout.ts";
import { engineFor, engines } from "../../engine/engine.ts";
import { keptNameOf, trainedEngine } from "../../engine/training/exploring.ts";
import { TRANSFERRED, transferredEngine } from "../../engine/transfer/network.ts";
import { keptFile } from "../../state/uploads.ts";

/**
 * Gives `model` its engine, and fills in what the server could not know.
 * @param baseModel a model with the same input, and so the same samples
 */
export async function openTrained(model: string, baseModel: string) {
  const file = await keptFile(keptNameOf(model));
  const base = engineFor(baseModel);
  if (!file) {
    const words = _(
      "No network has been trained in this browser, and a link cannot carry one. Train one on the Train page, and open it from there.",
    );
    engines.set(model, { ...base, graph: () => Promise.reject(new Refusal(words)) });
    return;
  }
  const isOfPhotos = model === TRANSFERRED;
  const engine = (isOfPhotos ? transferredEngine : trainedEngine)(await file.arrayBuffer(), base);
  engines.set(model, engine);
  const { classes, clothes, reads_digits: readsDigits } = await engine.graph();
  if (!readsDigits && !isOfPhotos)
    find(".headline b", HTMLElement).textContent = clothes
      ? _("Choose a picture.")
      : _("Draw something.");
  new Readout().name(classes);
}
