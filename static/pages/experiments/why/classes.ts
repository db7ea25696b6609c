/** The two menus of Why: the class to explain, and the one that it is set against. */

import { upTo } from "../../../common/arrays.ts";
import { find, setText } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import type { Prediction } from "../../../engine/engine.ts";
import type { Fields } from "../../../state/fragment.ts";
import { save, saved } from "../../../state/work.ts";

/** As the value of `versus`: no class, where "" is the strongest rival. */
const ALONE = "none";

export class ClassMenus {
  #menus = ["#target", "#versus"].map((id) => find(id, HTMLSelectElement));
  #classes;

  constructor(classes: string[], changed: () => void) {
    this.#classes = classes;
    for (const [i, menu] of this.#menus.entries()) {
      const choose = () => {
        const other = this.#menus[1 - i];
        if (other.value === menu.value) other.value = "";
        // Saved by name, since another model may have the same classes in another order.
        save(
          "why",
          this.#menus.map(({ value }) =>
            value === ALONE ? false : value && classes[Number(value)],
          ),
        );
        changed();
      };
      menu.addEventListener("change", choose);
      const search = document.querySelector(`#${menu.id}-search`);
      if (search instanceof HTMLInputElement) connectSearch(search, menu, choose);
    }
  }

  fields() {
    return { target: this.#menus[0].value, versus: this.#menus[1].value };
  }

  restore(fields: Fields, usesWork: boolean) {
    const [target, versus] = this.#menus;
    const isNamed = fields.peek("target") || fields.peek("versus");
    const names: (string | false)[] = (usesWork && !isNamed && saved("why")) || [];
    const own = names.map((name) => (name === false ? ALONE : String(this.#classes.indexOf(name))));
    const indices = upTo(this.#classes.length).map(String);
    target.value = fields.choice("target", indices) ?? indices.find((i) => i === own[0]) ?? "";
    const rivals = [ALONE, ...indices.filter((index) => index !== target.value)];
    versus.value = fields.choice("versus", rivals) ?? rivals.find((i) => i === own[1]) ?? "";
  }

  /**
   * A class that is left open is the likeliest one that the other menu has not taken. Its option
   * says which that is now.
   */
  chosen({
    probabilities: shares,
    index: answer,
  }: Prediction): { target: number; versus?: number } | null {
    const [target, versus] = this.#menus;
    const ranked = shares ? upTo(shares.length).sort((a, b) => shares[b] - shares[a]) : [];
    const likeliestBut = (taken: string) => ranked.find((i) => String(i) !== taken) ?? -1;
    const first = target.value ? Number(target.value) : likeliestBut(versus.value);
    const open = [likeliestBut(versus.value), likeliestBut(String(first))];
    const words = [
      !shares || open[0] === answer ? _("the answer") : _("the runner-up"),
      _("its strongest rival"),
    ];
    for (const [i, { options }] of this.#menus.entries())
      setText(options[0], shares ? `${words[i]} (${this.#classes[open[i]]})` : words[i]);
    if (!shares) return null;
    if (versus.value === ALONE) return { target: first };
    return { target: first, versus: versus.value ? Number(versus.value) : open[1] };
  }
}

/** The browser suggests names as the user types. Enter takes the first that holds the text. */
function connectSearch(search: HTMLInputElement, menu: HTMLSelectElement, choose: () => void) {
  const options = [...menu.options].filter(({ value }) => /^\d+$/.test(value));
  const plain = (text: string) => text.normalize("NFKC").trim().toLowerCase();
  search.addEventListener("input", () => search.setCustomValidity(""));
  search.addEventListener("change", () => {
    const wanted = plain(search.value);
    if (!wanted) return;
    const found =
      options.find(({ text }) => [plain(text), ...plain(text).split(", ")].includes(wanted)) ??
      options.find(({ text }) => plain(text).includes(wanted));
    search.setCustomValidity(found ? "" : _("No class has that in its name."));
    if (!found) return void search.reportValidity();
    [menu.value, search.value] = [found.value, ""];
    choose();
  });
}
