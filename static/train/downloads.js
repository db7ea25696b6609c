/** Taking the work elsewhere: to files and back, and a network to Explore. */

import { chooseFiles, find, setText } from "../common/dom.js";
import { Refusal, reasonFor } from "../common/errors.js";
import { keepFile } from "../common/files.js";
import { download } from "../common/sharing.js";
import { track } from "../common/tasks.js";
import { _ } from "../common/text.js";
import { save } from "../common/work.js";
import { networkFile, TRAINED } from "../engine/training/exploring.js";
import { refused } from "./autosave.js";
import { COMMAND, filesOf } from "./code.js";
import { packed, unpacked } from "./file.js";
import { withFile } from "./joining.js";
import { hasDrawings } from "./work.js";

/** @import {Messages} from "./messages.js" */
/** @import {Workbench} from "./workbench.js" */

/**
 * @param {Workbench} bench
 * @param {Messages} messages
 * @param {object} limits on a drawing
 */
export function connectDownloads(bench, messages, limits) {
  /** @type {(button: Element, act: () => unknown) => void} */
  const on = (button, act) => button.addEventListener("click", () => messages.attempt(act));
  const currentRun = () => {
    if (!bench.entry) throw new Refusal(bench.problem);
    return bench.entry.run;
  };
  setText(find("#command", HTMLElement), COMMAND);
  for (const button of document.querySelectorAll("[data-file]")) {
    const name = button.getAttribute("data-file") ?? "";
    on(button, () => download(filesOf(currentRun())[name](), name));
  }
  on(find("#save-work", HTMLElement), async () =>
    download(await packed(bench.work), "training.convscope"),
  );
  chooseFiles(find("#open-work", HTMLElement), find("#work-file", HTMLInputElement), (file) =>
    track(open(file, bench, messages)),
  );
  on(find("#explore", HTMLElement), async () => {
    bench.pause();
    if (!(await keepFile("network", await networkFile(currentRun(), limits)))) throw refused();
    // Edits and steps were made to another network.
    for (const key of ["edits", "steps", "resting steps", "aside"]) save(`${key} ${TRAINED}`, null);
    find("#to-trained", HTMLElement).click();
  });
}

/** @type {(file: File, bench: Workbench, messages: Messages) => Promise<void>} */
async function open(file, bench, messages) {
  const { name } = file;
  try {
    const saved = await unpacked(file);
    const work = withFile(bench.work, saved);
    const words =
      work.classes === saved.classes && hasDrawings(bench.work.classes)
        ? _("The runs of %(name)s were added, and its classes have replaced yours.", { name })
        : _("%(name)s was opened.", { name });
    await messages.attempt(() => bench.load(work), words);
  } catch (error) {
    messages.say(_("%(name)s was not opened. %(reason)s", { name, reason: reasonFor(error) }));
  }
}
