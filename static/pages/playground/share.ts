/** The Share dialog: a link to this view, and code that gives the same numbers. */

import { find } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { Sharing } from "../../components/sharing.ts";
import type { TabController } from "./tab-controller.ts";
import type { Code } from "./types.ts";

export function connectSharing(controller: TabController, link: () => Promise<string>) {
  const sharing = new Sharing();
  const field = find("#code", HTMLTextAreaElement);

  /** @param library the one to copy at once */
  async function open(library?: keyof Code) {
    await controller.finished();
    let { problem } = controller;
    const solution = problem ? null : controller.solution;
    const code: Code | undefined = await solution?.code().catch((error) => {
      problem = reasonFor(error);
      return undefined;
    });
    field.value = code?.[library ?? "numpy"] ?? code?.pytorch ?? "";
    if (!sharing.dialog.open) sharing.open(await link(), controller.page.doc.source === "upload");
    if (!code) sharing.say(problem);
    else if (library) sharing.copy(field);
    field.scrollTo(0, 0);
  }

  find("#share", HTMLElement).addEventListener("click", async () => {
    await open();
    find("#copy-link", HTMLElement).focus();
  });
  for (const library of ["numpy", "pytorch"] as const) {
    for (const button of document.querySelectorAll(`[data-copy=${library}]`))
      button.addEventListener("click", () => open(library));
  }
}
