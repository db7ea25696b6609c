/** The buttons and keys for Undo and Redo. */

import { effect } from "@preact/signals-core";
import { find, isTyping } from "../../common/dom.ts";
import { undoHistory } from "../../state/undo.ts";

const undo = () => undoHistory.undo();
const redo = () => undoHistory.redo();

/** @param run does an action, after it has ended any stroke */
export function connectUndo(run: (action: () => void) => void) {
  const undoButton = find("#undo", HTMLButtonElement);
  const redoButton = find("#redo", HTMLButtonElement);
  undoButton.addEventListener("click", () => run(undo));
  redoButton.addEventListener("click", () => run(redo));
  effect(() => {
    undoButton.disabled = !undoHistory.last;
    redoButton.disabled = !undoHistory.canRedo;
  });
  connectUndoKeys(run);
}

export function connectUndoKeys(run = (action: () => void) => action()) {
  addEventListener("keydown", (event) => {
    // Windows reports AltGr as Ctrl and Alt. On a Mac, Cmd+Y is the browser's history.
    if (isTyping(event) || event.altKey || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    const isZ = key === "z" && (event.ctrlKey || event.metaKey);
    if (!isZ && !(key === "y" && event.ctrlKey)) return;
    event.preventDefault();
    run(isZ && !event.shiftKey ? undo : redo);
  });
}
