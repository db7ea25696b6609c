/** Offers the user's own edits and steps, after a link has taken their place. */

import { find, make } from "../../../common/dom.ts";
import { track } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import type { SavedChanges } from "./saved.ts";

export function offerAside(savedChanges: SavedChanges) {
  const bringBack = make("button", "button", _("Bring them back"));
  const discard = make("button", "button", _("Discard them"));
  const words = make("p", "", _("A link has set your edits and steps aside."));
  const bar = Object.assign(make("div", "edits", words, bringBack, discard), {
    id: "aside",
    role: "status",
  });
  find("#edits", HTMLElement).before(bar);
  bringBack.addEventListener("click", () => track(savedChanges.bringBack()));
  discard.addEventListener("click", () => savedChanges.setAside(null));
  savedChanges.onAside = () => {
    const hadFocus = bar.contains(document.activeElement);
    bar.hidden = !savedChanges.aside;
    if (bar.hidden && hadFocus) find("#cursor", HTMLElement).focus({ preventScroll: true });
  };
  savedChanges.onAside();
}
