/** A grid as text: to paste into, to copy from, and to mend when it could not be read. */

import { chooseFiles, dismissable, find, setText } from "../../common/dom.js";
import { reasonFor } from "../../common/errors.js";
import { _ } from "../../common/text.js";
import { readFile } from "./files.js";

const dialog = dismissable(find("#text-dialog", HTMLDialogElement));
const field = find("#matrix-text", HTMLTextAreaElement);
const problem = find("#text-problem", HTMLElement);
const chooser = find("#text-file", HTMLInputElement);
/** @type {(text: string) => Promise<void>} */
let use;

/** @param {string} words */
function complain(words) {
  const isPlaced = /^(Filter|Channel|Row|Line|滤波器|通道|第|矩阵第) \d/.test(words);
  const counting = _("The text’s rows and columns count from 1.");
  setText(problem, isPlaced ? `${words} ${counting}` : words);
  problem.hidden = !words;
}

/** @param {string | Promise<string>} text */
async function submit(text) {
  try {
    field.value = await text;
    await use(await text);
    dialog.close();
  } catch (error) {
    complain(reasonFor(error));
  }
}

/**
 * @param {string} title
 * @param {string} text
 * @param {typeof use} take rejects if the text cannot be used
 * @param {string} [words] what is wrong with it
 */
export function editAsText(title, text, take, words = "") {
  use = take;
  setText(find("#text-dialog-title", HTMLElement), title);
  field.value = text;
  complain(words);
  dialog.showModal();
  field.focus();
  if (!words) field.select();
}

find("#use-text", HTMLElement).addEventListener("click", () => submit(field.value));
chooseFiles(find("#open-text", HTMLElement), chooser, (file) =>
  submit(readFile(file, "readAsText")),
);
field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) submit(field.value);
});
