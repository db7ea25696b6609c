/** A grid as text: to paste into, to copy from, and to mend when it could not be read. */

import { chooseFiles, dismissable, find, setText } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { _ } from "../../../common/text.ts";
import { readFile } from "../../../components/read-file.ts";

const dialog = dismissable(find("#text-dialog", HTMLDialogElement));
const field = find("#matrix-text", HTMLTextAreaElement);
const problem = find("#text-problem", HTMLElement);
const chooser = find("#text-file", HTMLInputElement);
let use: (text: string) => Promise<void>;

function complain(words: string) {
  const isPlaced = /^(Filter|Channel|Row|Line|滤波器|通道|第|矩阵第) \d/.test(words);
  const counting = _("The text’s rows and columns count from 1.");
  setText(problem, isPlaced ? `${words} ${counting}` : words);
  problem.hidden = !words;
}

async function submit(text: string | Promise<string>) {
  try {
    field.value = await text;
    await use(await text);
    dialog.close();
  } catch (error) {
    complain(reasonFor(error));
  }
}

/**
 * @param take rejects if the text cannot be used
 * @param words what is wrong with it
 */
export function editAsText(title: string, text: string, take: typeof use, words = "") {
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
