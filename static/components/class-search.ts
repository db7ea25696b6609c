/** A field that finds one of many classes by its name. */

import { html } from "lit";
import { _ } from "../common/text.ts";

/** A menu of so many needs no search. */
const FEW = 12;

const plain = (text: string) => text.normalize("NFKC").trim().toLowerCase();

/** The browser suggests names as the user types. Enter takes the first that holds the text. */
export function classSearch(
  id: string,
  label: string,
  classes: string[],
  choose: (index: number) => void,
) {
  if (classes.length <= FEW) return null;
  const search = ({ target }: Event) => {
    const field = target as HTMLInputElement;
    const wanted = plain(field.value);
    if (!wanted) return;
    const names = classes.map(plain);
    const whole = names.findIndex((name) => [name, ...name.split(", ")].includes(wanted));
    const found = whole < 0 ? names.findIndex((name) => name.includes(wanted)) : whole;
    field.setCustomValidity(found < 0 ? _("No class has that in its name.") : "");
    if (found < 0) return void field.reportValidity();
    field.value = "";
    choose(found);
  };
  return html`
    <input type="text" id=${id} class="button" list="${id}-names" placeholder=${_("Search")}
      aria-label=${label} @change=${search}
      @input=${({ target }: Event) => (target as HTMLInputElement).setCustomValidity("")}>
    <datalist id="${id}-names" translate="no">
      ${classes.map((name) => html`<option>${name}</option>`)}
    </datalist>`;
}
