/** The Share dialog: a link to this view, and code that gives the same numbers. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { Sharing } from "../../components/sharing.ts";
import { linkTo } from "./pages.ts";
import type { Playground } from "./playground.ts";
import type { Code } from "./types.ts";

export function connectSharing(playground: Playground) {
  const sharing = new Sharing();
  const shown = signal("");
  const copyButton = (library: keyof Code, label: string) =>
    html`<button type="button" class="button" data-copy=${library}
      @click=${() => open(library)}>${label}</button>`;
  const view = () => html`
    <label for="code">${_("Code that prints the same result")}</label>
    <textarea id="code" rows="9" wrap="off" readonly .value=${shown.value}></textarea>
    <div class="line">
      ${copyButton("numpy", _("Copy as NumPy"))} ${copyButton("pytorch", _("Copy as PyTorch"))}
    </div>`;

  /** @param library the one to copy at once */
  async function open(library?: keyof Code) {
    const { current } = playground;
    let problem = await current.finished();
    let code: Code | undefined;
    try {
      if (!problem) code = await current.solution?.code();
    } catch (error) {
      problem = reasonFor(error);
    }
    const link = await linkTo(current.page, playground.store.state.presenting);
    shown.value = code?.[library ?? "numpy"] ?? code?.pytorch ?? "";
    const exporting = { view, hasFiles: true, isWanted: !!library };
    if (!sharing.dialog.isOpen) sharing.open(link, current.doc().source === "upload", exporting);
    if (!code) sharing.say(problem);
    else if (library) sharing.copy("#code");
    find("#code", HTMLElement).scrollTo(0, 0);
  }

  find("#share", HTMLElement).addEventListener("click", () => open());
  for (const library of ["numpy", "pytorch"] as const)
    find(`[data-copy=${library}]`, HTMLElement).addEventListener("click", () => open(library));
}
