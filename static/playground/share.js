/** The Share dialog: a link to this view, and code that gives the same numbers. */

import { find } from "../common/dom.js";
import { reasonFor } from "../common/errors.js";
import { Sharing } from "../common/sharing.js";

/** @import {TabController} from "./tab-controller.js" */
/** @import {Code} from "./types.js" */

/**
 * @param {TabController} controller
 * @param {() => Promise<string>} link
 */
export function connectSharing(controller, link) {
  const sharing = new Sharing();
  const field = find("#code", HTMLTextAreaElement);

  /** @param {keyof Code} [library] the one to copy at once */
  async function open(library) {
    await controller.finished();
    let { problem } = controller;
    const solution = problem ? null : controller.solution;
    /** @type {Code | undefined} */
    const code = await solution?.code().catch((error) => {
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
  for (const library of /** @type {const} */ (["numpy", "pytorch"])) {
    for (const button of document.querySelectorAll(`[data-copy=${library}]`))
      button.addEventListener("click", () => open(library));
  }
}
