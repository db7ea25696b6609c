/** The inspector, the keys and the edits. */

import { effect } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { type Content, mount } from "../../components/view.ts";
import type { Patch } from "../../engine/engine.ts";
import { isMaps } from "../../engine/reads.ts";
import { asideBanner, editsBanner, measureAccuracy } from "./edits/banner.ts";
import { Editor } from "./edits/editor.ts";
import type { SavedChanges } from "./edits/saved.ts";
import { EditRecorder } from "./edits/undo.ts";
import { handover } from "./inspector/handover.ts";
import { Header } from "./inspector/header.ts";
import { Inspector } from "./inspector/inspector.ts";
import { filterOf, topPatches } from "./inspector/patches.ts";
import { Preferred } from "./inspector/preferred.ts";
import { listenForKeys } from "./keys.ts";
import { kindOf } from "./kinds/kinds.ts";
import { Moves } from "./moves.ts";
import type { Parts } from "./parts.ts";

/** @param save opens the dialog that saves pictures and files */
export function startInspecting(parts: Parts, savedChanges: SavedChanges, save: () => void) {
  const { wiring, store, inputPanel } = parts;
  const moves = new Moves(parts);
  const inspector = new Inspector(parts);
  const header = new Header({ ...parts, moves, inspector, save });
  const accuracy = measureAccuracy(parts);
  const recorder = new EditRecorder(store);
  const editor = new Editor(parts, recorder, accuracy);
  const preferred = new Preferred(parts.engine, () => filterOf(parts));
  const openPatch = async (layer: string, patch: Patch) => {
    const isOpen = await inputPanel.openSample({ id: patch.sample, label: patch.label });
    const unit = wiring.unitAt(layer, patch.unit);
    if (!isOpen || !unit) return;
    store.select({ ...unit, level: "unit" });
    inspector.focus();
  };
  const views: Record<string, () => Content> = {
    "#inspector-head": () => header.view(),
    "#editor": () => editor.view(),
    "#preferred": () => preferred.view(),
    "#patches": topPatches(parts, openPatch),
    "#handover": () => handover(parts),
    "#edits": () => editsBanner(parts, accuracy),
    "#aside": () => asideBanner(parts, savedChanges),
  };
  for (const [host, view] of Object.entries(views)) mount(find(host, HTMLElement), view);
  inputPanel.started.then(() => recorder.start());
  listenForKeys({ ...parts, moves, inspector });
  offerSliding(parts, inspector);
}

/** The 3D view's button that plays a filter: the selected one, or else an active one. */
function offerSliding({ wiring, folds, store, stage }: Parts, { player }: Inspector) {
  const button = find("#slide", HTMLElement);
  const convolutions = wiring.layers.filter((layer) => kindOf(layer).hasKernels && isMaps(layer));
  const named = (name?: string | null) => convolutions.find((one) => one.name === name);
  button.hidden = !convolutions.length;
  effect(() => {
    button.ariaPressed = String(player.isPlaying);
  });
  button.addEventListener("click", () => {
    if (player.isPlaying) return player.stop();
    const { selection, focus, open } = store.state;
    const shown = convolutions.find((layer) => folds.unfolded(open).includes(layer));
    const layer = named(selection?.layer) ?? named(focus) ?? shown ?? convolutions[0];
    const { at } = selection?.layer === layer.name ? selection : stage.activeUnit(layer);
    const rowStart = { layer: layer.name, at: at - (at % layer.shape[2]) };
    store.update({ selection: { ...rowStart, level: "unit" }, focus: layer.name, camera: null });
    player.toggle();
  });
}
