/** The three ways a picture arrives: chosen, dropped or pasted. */

import { chooseFiles, find, isTyping } from "../../common/dom.ts";

/** @param receiveOther called for a drop or paste that holds no file */
export function listenForFiles(receive: (file: File) => void, receiveOther: () => void) {
  const hint = find("#drop-hint", HTMLElement);
  const take = (files: FileList | undefined) => {
    const all = [...(files ?? [])];
    const file = all.find(({ type }) => type.startsWith("image/")) ?? all[0];
    if (file) receive(file);
    else receiveOther();
  };

  chooseFiles(find("#upload", HTMLElement), find("#file", HTMLInputElement), receive);
  addEventListener("paste", (event) => isTyping(event) || take(event.clipboardData?.files));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hint.hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) hint.hidden = true;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    hint.hidden = true;
    take(event.dataTransfer?.files);
  });
}
