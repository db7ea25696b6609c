/** The inspector, the keys and the edits. None is needed for the first maps, so they load after those. */

import { find } from "../common/dom.js";
import { lazily } from "../common/lazy.js";
import { isMaps } from "../engine/reads.js";
import { connectBanner } from "./edits/banner.js";
import { recordEdits } from "./edits/undo.js";
import { Inspector } from "./inspector/inspector.js";
import { listenForKeys } from "./keys.js";
import { kindOf } from "./kinds/kinds.js";
import { Moves } from "./moves.js";

/** @import {Parts} from "./main.js" */

/**
 * @param {Parts} parts
 * @param {import("./edits/saved.js").SavedChanges} savedChanges
 */
export async function startInspecting(parts, savedChanges) {
  const { graph, wiring, folds, store, stage, inputPanel } = parts;
  // Even an import that has loaded waits for a later task, and a working would miss its frame.
  const loaded = await Promise.all(
    wiring.layers
      .map(kindOf)
      .map(async (kind) => /** @type {const} */ ([kind, await kind.panels?.()])),
  );
  const moves = new Moves(store, wiring, folds, stage);
  const inspector = new Inspector({ ...parts, moves }, new Map(loaded), async (layer, patch) => {
    const isOpen = await inputPanel.openSample({ id: patch.sample, label: patch.label });
    const unit = wiring.unitAt(layer, patch.unit);
    if (!isOpen || !unit) return;
    store.select({ ...unit, level: "unit" });
    inspector.focus();
  });
  connectBanner(parts, graph);
  const offerAside = lazily(async () =>
    (await import("./edits/aside.js")).offerAside(savedChanges),
  );
  // If the bar cannot load, the changes stay aside, and the next page offers them.
  savedChanges.onAside = () => savedChanges.aside && offerAside().catch(() => {});
  savedChanges.onAside();
  inputPanel.started.then(() => recordEdits(store, inputPanel.undoHistory));
  listenForKeys({ store, stage, moves, inspector });
  offerSliding(parts, inspector);
  return inspector;
}

/**
 * The 3D view's button that plays a filter: the selected one, or else an active one.
 * @param {Parts} parts
 * @param {Inspector} inspector
 */
function offerSliding({ wiring, folds, store, stage }, { player }) {
  const button = find("#slide", HTMLElement);
  const convolutions = wiring.layers.filter((layer) => kindOf(layer).hasKernels && isMaps(layer));
  button.hidden = !convolutions.length;
  button.addEventListener("click", () => {
    if (player.isPlaying) return player.stop();
    const { selection, focus, open } = store.state;
    const named = (/** @type {string | null | undefined} */ name) =>
      convolutions.find((one) => one.name === name);
    const shown = convolutions.find((layer) => folds.unfolded(open).includes(layer));
    const layer = named(selection?.layer) ?? named(focus) ?? shown ?? convolutions[0];
    const { at } = selection?.layer === layer.name ? selection : stage.activeUnit(layer);
    const rowStart = { layer: layer.name, at: at - (at % layer.shape[2]) };
    store.update({ selection: { ...rowStart, level: "unit" }, focus: layer.name, camera: null });
    player.toggle();
  });
}
