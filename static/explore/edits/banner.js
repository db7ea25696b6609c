/** While anything is edited: what is, what it costs on the sample digits, and the way back. */

import { find, make, setText } from "../../common/dom.js";
import { REST_MS, Slow } from "../../common/slow.js";
import { _, share } from "../../common/text.js";
import { forApi } from "./edits.js";

/** @import {Api} from "../../common/api.js" */
/** @import {Store} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

/**
 * @param {{api: Api, wiring: Wiring, store: Store}} parts
 * @param {boolean} readsDigits whether the samples can test the model
 */
export function connectBanner({ api, wiring, store }, readsDigits) {
  const banner = find("#edits", HTMLElement);
  const [list, accuracy] = [".list", "#accuracy"].map((part) => find(part, HTMLElement, banner));
  const again = find("#accuracy-again", HTMLElement);
  /** @param {string | null} words null while they are out of date */
  const say = (words) => {
    for (const place of [accuracy, again]) {
      place.ariaBusy = String(words === null);
      if (words !== null) setText(place, words);
    }
  };
  const slow = new Slow(_("Reading the sample digits"));
  accuracy.after(slow.element);
  find("#reset", HTMLElement).addEventListener("click", () => {
    store.update({ edits: [] });
    find("#cursor", HTMLElement).focus({ preventScroll: true });
  });
  store.subscribe(({ edits }, before, gesture) => {
    if (edits === before.edits) return;
    banner.hidden = !edits.length;
    list.replaceChildren(
      ...edits.map(({ layer, filter, off }) => {
        const words = off
          ? _("%(layer)s[%(filter)s] is off", { layer, filter })
          : _("%(layer)s[%(filter)s] has new weights", { layer, filter });
        const button = make("button", "button", words);
        const unit = wiring.middleOf(wiring.layer(layer), filter);
        button.addEventListener("click", () => store.select({ ...unit, level: "filter" }));
        return button;
      }),
    );
    say(null);
    if (!edits.length || !readsDigits) {
      say("");
      return slow.cancel();
    }
    slow.run(
      async (ask) => {
        const usual = await ask(api.slowly("/accuracy"), {});
        const { correct, total } = await ask(api.slowly("/accuracy"), {
          edits: forApi(edits, wiring),
        });
        const figures = { total, now: share(correct / total), was: share(usual.correct / total) };
        say(_("Reads %(now)s of %(total)s sample digits; unedited, %(was)s", figures));
      },
      { requests: 2, delay: gesture === "type" ? REST_MS : 0 },
    );
  });
}
