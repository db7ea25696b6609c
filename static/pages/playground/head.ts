/** The page's head: the open tab's sentence, the menus of topics and examples, and Settings. */

import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import { mount } from "../../components/view.ts";
import type { Playground } from "./playground.ts";
import { TABS } from "./tabs/tabs.ts";

const selectOf = ({ target }: Event) => target as HTMLSelectElement;

export function showHead(playground: Playground) {
  mount(find("#headline", HTMLElement), () => {
    const [lead, rest] = playground.current.tab.headline;
    return html`<b>${lead}</b> ${rest}`;
  });
  mount(find("#choosers", HTMLElement), () => [topics(playground), examples(playground)]);

  const unfold = find("#unfold", HTMLElement);
  unfold.addEventListener("click", () => {
    unfold.ariaExpanded = String(unfold.ariaExpanded !== "true");
  });
}

const option = (value: string, title: string, chosen: string | null) =>
  html`<option value=${value} .selected=${live(value === chosen)}>${title}</option>`;

const topics = (playground: Playground) =>
  html`<select id="topic" class="button" aria-label=${_("Topic")} title=${_("Topic")}
    @change=${(event: Event) => playground.chooseTab(selectOf(event).value)}>
    ${Object.entries(TABS).map(([name, { title }]) => option(name, title, playground.page.tab))}
  </select>`;

function examples(playground: Playground) {
  const { tab, page } = playground.current;
  const choose = (event: Event) =>
    playground.chooseExample(tab.examples[selectOf(event).selectedIndex]);
  return html`<select id="example" class="button" aria-label=${_("Examples")} title=${_("Examples")}
    @change=${choose}>
    ${tab.examples.map(({ id, title }) => option(id, title, page.example))}
    ${page.example ? null : html`<option value="" disabled selected>${_("Your numbers")}</option>`}
  </select>`;
}
