/** The tabs, the open tab's examples, and the line that says what is on show. */

import { computed, effect } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import { mount } from "../../components/view.ts";
import type { OpenTab } from "./open-tab.ts";
import { exampleOf } from "./pages.ts";
import type { Playground } from "./playground.ts";
import { TABS } from "./tabs/tabs.ts";

export function showMenu(playground: Playground) {
  const examples = find("#examples", HTMLElement);
  const hide = find("#hide", HTMLInputElement);
  const unfold = find("#unfold", HTMLElement);
  const chosen = computed(() => exampleOf(playground.page));

  mount(find("#tabs", HTMLElement), () =>
    Object.entries(TABS).map(
      ([name, { title }]) => html`<label><input type="radio" name="tab" value=${name}
        .checked=${live(name === playground.store.get("tab"))}
        @change=${() => playground.chooseTab(name)}>${title}</label>`,
    ),
  );
  mount(examples, () =>
    playground.current.tab.examples.map(
      (example) => html`<button class="button" value=${example.id}
        aria-pressed=${example === chosen.value}
        @click=${() => playground.chooseExample(example)}>${example.title}</button>`,
    ),
  );
  effect(() => {
    if (!chosen.value) return;
    // By then the buttons are those of its tab.
    queueMicrotask(() => {
      const pressed = examples.querySelector<HTMLElement>("[aria-pressed=true]");
      if (pressed)
        examples.scrollLeft = pressed.offsetLeft - (innerWidth - pressed.offsetWidth) / 2;
    });
  });
  mount(find("#about", HTMLElement), () => about(playground.current));

  effect(() => {
    hide.checked = playground.page.isHidden;
  });
  hide.addEventListener("change", () => playground.hide(hide.checked));
  unfold.addEventListener("click", () => {
    unfold.ariaExpanded = String(unfold.ariaExpanded !== "true");
  });
}

function about({ tab, page, isHidden }: OpenTab) {
  if (page.origin) {
    const [layer, index] = page.origin.split(",");
    const source = { layer, index };
    return _(
      "From the Explore page: a copy of %(layer)s, map %(index)s, with its real input.",
      source,
    );
  }
  // An example's note may give its answers away.
  return (isHidden ? undefined : exampleOf(page)?.note) ?? tab.about;
}
