/** A grid as text: to paste into, to copy from, and to mend when it could not be read. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { _ } from "../../../common/text.ts";
import { Dialog } from "../../../components/dialog.ts";
import { alertNotice } from "../../../components/notice.ts";
import { readFile } from "../../../components/read-file.ts";

/** Rejects if the text cannot be used. */
type Use = (text: string) => Promise<void>;

const dialog = new Dialog("text-dialog");
const problem = signal("");
const field = () => find("#matrix-text", HTMLTextAreaElement);
const chooser = () => find("#text-file", HTMLInputElement);

/** @param words what is wrong with the text */
export function editAsText(title: string, text: string, use: Use, words = "") {
  problem.value = words;
  dialog.open(title, () => view(use));
  field().value = text;
  field().focus();
  if (!words) field().select();
}

async function submit(text: string | Promise<string>, use: Use) {
  try {
    field().value = await text;
    await use(await text);
    dialog.close();
  } catch (error) {
    problem.value = reasonFor(error);
  }
}

function explained(words: string) {
  const isPlaced = /^(Filter|Channel|Row|Line|滤波器|通道|第|矩阵第) \d/.test(words);
  const counting = _("The text’s rows and columns count from 1.");
  return isPlaced ? `${words} ${counting}` : words;
}

function view(use: Use) {
  const onKey = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
    if (key === "Enter" && (ctrlKey || metaKey)) submit(field().value, use);
  };
  const onFile = () => {
    const file = chooser().files?.[0];
    if (file) submit(readFile(file, "readAsText"), use);
    chooser().value = ""; // Or else choosing the same file again would be no change.
  };
  return html`
    <label for="matrix-text">
      ${_("Numbers from a spreadsheet, CSV, Python, MATLAB, LaTeX or Markdown")}
    </label>
    <textarea id="matrix-text" rows="9" wrap="off" spellcheck="false" autocapitalize="off"
      @keydown=${onKey}></textarea>
    ${alertNotice(explained(problem.value), { id: "text-problem" })}
    <div class="line">
      <button type="button" id="use-text" class="button main"
        @click=${() => submit(field().value, use)}>${_("Use these numbers")}</button>
      <button type="button" id="open-text" class="button"
        @click=${() => chooser().click()}>${_("Open a file")}</button>
      <input type="file" id="text-file" hidden @change=${onFile}>
    </div>`;
}
