/** A warning or an error, in words. */

import { html } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";
import { _ } from "../common/text.ts";
import { CROSS, icon } from "./view.ts";

/** One that is part of what a view shows. Without words, there is none. */
export const notice = (words: string) => (words ? html`<p class="notice">${words}</p>` : null);

/** A quiet remark, which is no warning. */
export const note = (words: string) => html`<p class="note">${words}</p>`;

/** Each action that is given gets a button. */
type Options = { id?: string; dismiss?: () => void; undo?: () => void; offer?: Offer };
/** What the words suggest doing. */
export type Offer = { label: string; accept: () => void };

/** One that comes and goes, and is read aloud when it comes. Without words, it is hidden. */
export function alertNotice(words: string, { id, dismiss, undo, offer }: Options = {}) {
  const undoButton = html`<button type="button" id="undo-work" class="button"
    @click=${undo}>${_("Undo")}</button>`;
  const dismissButton = html`<button type="button" aria-label=${_("Dismiss")}
    @click=${dismiss}>${icon(CROSS)}</button>`;
  const offerButton =
    offer &&
    html`<button type="button" class="button offer" @click=${offer.accept}>${offer.label}</button>`;
  return html`<div id=${ifDefined(id)} class="notice" role="alert" data-testid=${ifDefined(id)}
    ?hidden=${!words}>
    <span>${words}${offerButton}</span>${undo && undoButton}${dismiss && dismissButton}
  </div>`;
}
