/** Taking the work elsewhere: to files and back, and a network to Explore. */

import { chooseFiles, find } from "../../common/dom.ts";
import { Refusal, reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { download } from "../../components/sharing.ts";
import { networkFile, TRAINED } from "../../engine/training/exploring.ts";
import { hasDrawings } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { keepFile } from "../../state/uploads.ts";
import { save } from "../../state/work.ts";
import { refused } from "./autosave.ts";
import { COMMAND, filesOf } from "./code.ts";
import { packed, unpacked } from "./file.ts";
import { withFile } from "./joining.ts";
import type { Messages } from "./messages.ts";

function runOn({ entry, problem }: Workbench) {
  if (!entry) throw new Refusal(problem);
  return entry.run;
}

export function connectDownloads(bench: Workbench, messages: Messages) {
  const on = (button: Element, act: () => unknown) =>
    button.addEventListener("click", () => messages.attempt(act));
  find("#command", HTMLElement).textContent = COMMAND;
  for (const button of document.querySelectorAll("[data-file]")) {
    const name = button.getAttribute("data-file") ?? "";
    on(button, () => download(filesOf(runOn(bench))[name](), name));
  }
  on(find("#save-work", HTMLElement), async () =>
    download(await packed(bench.work), "training.convscope"),
  );
  chooseFiles(find("#open-work", HTMLElement), find("#work-file", HTMLInputElement), (file) =>
    track(open(file, bench, messages)),
  );
}

/** @param limits on a drawing */
export async function openInExplore(bench: Workbench, limits: object) {
  bench.pause();
  if (!(await keepFile("network", await networkFile(runOn(bench), limits)))) throw refused();
  // Edits and steps were made to another network.
  for (const key of ["edits", "steps", "resting steps", "aside"]) save(`${key} ${TRAINED}`, null);
  find("#to-trained", HTMLElement).click();
}

async function open(file: File, bench: Workbench, messages: Messages): Promise<void> {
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
