/** The inspector, the keys and the edits. */

import { find } from "../../common/dom.ts";
import { isMaps } from "../../engine/reads.ts";
import { offerAside } from "./edits/aside.ts";
import { connectBanner } from "./edits/banner.ts";
import type { SavedChanges } from "./edits/saved.ts";
import { recordEdits } from "./edits/undo.ts";
import { Inspector } from "./inspector/inspector.ts";
import { listenForKeys } from "./keys.ts";
import { kindOf } from "./kinds/kinds.ts";
import { Moves } from "./moves.ts";
import type { Parts } from "./parts.ts";

export function startInspecting(parts: Parts, savedChanges: SavedChanges) {
  const { graph, wiring, folds, store, stage, inputPanel } = parts;
  const moves = new Moves(store, wiring, folds, stage);
  const inspector = new Inspector({ ...parts, moves }, async (layer, patch) => {
    const isOpen = await inputPanel.openSample({ id: patch.sample, label: patch.label });
    const unit = wiring.unitAt(layer, patch.unit);
    if (!isOpen || !unit) return;
    store.select({ ...unit, level: "unit" });
    inspector.focus();
  });
  connectBanner(parts, graph);
  savedChanges.onAside = () => savedChanges.aside && offerAside(savedChanges);
  savedChanges.onAside();
  inputPanel.started.then(() => recordEdits(store));
  listenForKeys({ store, stage, moves, inspector });
  offerSliding(parts, inspector);
  parts.subject.subscribe((shown) => shown && inspector.show(shown.input, shown.isDrawing));
}

/** The 3D view's button that plays a filter: the selected one, or else an active one. */
function offerSliding({ wiring, folds, store, stage }: Parts, { player }: Inspector) {
  const button = find("#slide", HTMLElement);
  const convolutions = wiring.layers.filter((layer) => kindOf(layer).hasKernels && isMaps(layer));
  button.hidden = !convolutions.length;
  button.addEventListener("click", () => {
    if (player.isPlaying) return player.stop();
    const { selection, focus, open } = store.state;
    const named = (name: string | null | undefined) =>
      convolutions.find((one) => one.name === name);
    const shown = convolutions.find((layer) => folds.unfolded(open).includes(layer));
    const layer = named(selection?.layer) ?? named(focus) ?? shown ?? convolutions[0];
    const { at } = selection?.layer === layer.name ? selection : stage.activeUnit(layer);
    const rowStart = { layer: layer.name, at: at - (at % layer.shape[2]) };
    store.update({ selection: { ...rowStart, level: "unit" }, focus: layer.name, camera: null });
    player.toggle();
  });
}
