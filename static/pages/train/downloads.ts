/** Taking the work elsewhere: to files and back, and a network to Explore. */

import { chooseFiles, find } from "../../common/dom.ts";
import { Refusal, reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { download } from "../../components/sharing.ts";
import { mount } from "../../components/view.ts";
import { networkFile, TRAINED } from "../../engine/training/exploring.ts";
import { hasDrawings } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { photosIn } from "../../engine/transfer/album.ts";
import { COMMAND, filesOf } from "./code.ts";
import { handToExplore } from "./exploring.ts";
import { packed, unpacked } from "./file.ts";
import { withFile } from "./joining.ts";
import type { Messages } from "./messages.ts";
import { PHOTO_COMMAND } from "./photos/code.ts";
import type { Photos } from "./photos/photos.ts";

function runOn({ entry, problem }: Workbench) {
  if (!entry) throw new Refusal(problem);
  return entry.run;
}

/** @param photos while the page shows them, its downloads are theirs */
export function connectDownloads(bench: Workbench, messages: Messages, photos: Photos) {
  const on = (button: Element, act: () => unknown) =>
    button.addEventListener("click", () => messages.attempt(act));
  mount(find("#command", HTMLElement), () => (photos.isShown.value ? PHOTO_COMMAND : COMMAND));
  for (const button of document.querySelectorAll("[data-file]")) {
    const name = button.getAttribute("data-file") ?? "";
    on(button, async () => {
      const files = photos.isShown.value ? await photos.files() : filesOf(runOn(bench));
      download(files[name](), name);
    });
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
  await handToExplore(TRAINED, await networkFile(runOn(bench), limits));
}

async function open(file: File, bench: Workbench, messages: Messages): Promise<void> {
  const { name } = file;
  try {
    const saved = await unpacked(file);
    const work = withFile(bench.work, saved);
    const { classes, album } = bench.work;
    const words =
      (work.classes === saved.classes && hasDrawings(classes)) ||
      (work.album !== album && photosIn(album.classes).length)
        ? _("The runs of %(name)s were added, and its classes have replaced yours.", { name })
        : _("%(name)s was opened.", { name });
    await messages.attempt(() => bench.load(work), words);
  } catch (error) {
    messages.say(_("%(name)s was not opened. %(reason)s", { name, reason: reasonFor(error) }));
  }
}
