/** One of a few choices, as a row of radio buttons or as a menu. */

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";

interface Radios<Value extends string> {
  /** Of the fields, which must differ from that of any other group on the page. */
  name: string;
  label: string;
  /** The words for each value. */
  options: Record<Value, string>;
  chosen: Value;
  choose: (value: Value) => void;
  isDisabled?: (value: Value) => boolean;
}

export function radios<Value extends string>(group: Radios<Value>) {
  const { name, label, options, chosen, choose, isDisabled } = group;
  const radio = (value: Value) => html`<label><input type="radio" name=${name} value=${value}
    .checked=${live(value === chosen)} ?disabled=${isDisabled?.(value)}
    @change=${() => choose(value)}>${options[value]}</label>`;
  return html`<div class="choices" role="radiogroup" aria-label=${label}>
    ${(Object.keys(options) as Value[]).map(radio)}
  </div>`;
}

/** `isVerbatim` keeps a browser from translating the options, such as the names of classes. */
type About = { id?: string; label?: string; isVerbatim?: boolean };

/** @param chosen the index of an option */
export function menu(
  options: string[],
  chosen: number,
  choose: (index: number) => void,
  { id, label, isVerbatim }: About = {},
) {
  return html`<select id=${id ?? nothing} class="button" aria-label=${label ?? nothing}
    translate=${isVerbatim ? "no" : nothing}
    @change=${({ target }: Event) => choose((target as HTMLSelectElement).selectedIndex)}>
    ${options.map((words, i) => html`<option .selected=${live(i === chosen)}>${words}</option>`)}
  </select>`;
}
