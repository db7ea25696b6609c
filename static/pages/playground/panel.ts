/** Shows the open tab: its settings, its scene and caption, and the working of one cell. */

import { computed, effect, signal } from "@preact/signals-core";
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { find, setText } from "../../common/dom.ts";
import { marked } from "../../common/numbers.ts";
import { isDarkTheme } from "../../common/palette.ts";
import { _ } from "../../common/text.ts";
import { alertNotice } from "../../components/notice.ts";
import { type Content, mount } from "../../components/view.ts";
import { watch } from "../../state/store.ts";
import type { OpenTab } from "./open-tab.ts";
import { exampleOf } from "./pages.ts";
import { unusual } from "./parts/settings.ts";
import type { Playground } from "./playground.ts";

/** A new tab waits this long for its results, so that it does not flash up without them. */
const MOUNT_MS = 200;
/** A screen reader hears of a cell once it has stood this long. */
const SETTLE_MS = 350;

export function showPanel(playground: Playground) {
  const shown = signal(playground.current);
  const isReady = signal(false);
  effect(() => {
    const { current } = playground;
    const show = () => {
      shown.value = current;
      isReady.value = true;
    };
    if (current.outcome.value.doc) return show();
    const timer = setTimeout(show, MOUNT_MS);
    return () => clearTimeout(timer);
  });

  /** No element of one problem is used for the next, which would inherit its focus. */
  const fill = (id: string, view: (open: OpenTab) => Content) =>
    mount(find(id, HTMLElement), () => html`${keyed(shown.value, view(shown.value))}`);
  fill("#settings", (open) => [
    open.tab.settings(open.doc(), open, open.outcome.value.solved),
    open.tab.canHide ? hideSwitch(playground) : null,
  ]);
  fill("#scene", (open) => open.tab.scene(open.doc(), open, open.outcome.value.solved));
  fill("#about", about);
  fill("#foot", (open) => open.tab.foot?.(open.doc(), open, open.outcome.value.solved));
  fill("#working", (open) => open.explanation?.content);
  mount(find(".problem-area", HTMLElement), () => {
    const { current } = playground;
    return alertNotice(current.notice, { id: "notice", dismiss: () => current.dismiss() });
  });

  const panel = find("#tab-panel", HTMLElement);
  effect(() => {
    const { tab, page, outcome } = shown.value;
    if (isReady.value) panel.dataset.tab = page.tab;
    panel.ariaBusy = String(playground.current.outcome.value.doc !== playground.page.doc);
    panel.classList.toggle("stale", !!outcome.value.failure);
    panel.classList.toggle("wide", !!tab.isWide);
    panel.classList.toggle("low", !!tab.isLow?.(page.doc));
  });
  showHeading(() => shown.value);

  // A solution holds colours, so each is made again.
  watch(
    () => isDarkTheme.value,
    () => playground.current.refresh(),
  );
  watch(
    () => playground.current,
    (current) => current.isBusy || current.refresh(),
  );
}

const hideSwitch = (playground: Playground) =>
  html`<label id="hiding" class="toggle"><input type="checkbox" role="switch"
    .checked=${live(playground.current.isHidden)}
    @change=${() => playground.hide(!playground.page.isHidden)}>${_("Hide the answers")}</label>`;

/** The scene's caption. */
function about({ tab, page, isHidden }: OpenTab) {
  const given = unusual(tab.given?.(page.doc) ?? {});
  const [layer, index] = page.origin?.split(",") ?? [];
  const origin = _(
    "From the Explore page: a copy of %(layer)s, map %(index)s, with its real input.",
    { layer, index },
  );
  const hint = _(
    "Type in a cell, or paste a matrix into a grid. Point at an output to see how it is made.",
  );
  // An example's note may give its answers away.
  const note = isHidden ? "" : (exampleOf(page)?.note ?? (tab.isWide ? "" : hint));
  return html`${given ? html`<b>${given}</b>` : null} ${page.origin ? origin : note}`;
}

function showHeading(shown: () => OpenTab) {
  const title = computed(() => shown().explanation?.title ?? "");
  const value = computed(() => {
    const { explanation, isHidden } = shown();
    if (explanation?.value === undefined) return "";
    return isHidden ? "?" : marked(explanation.value);
  });
  mount(find("#cell-name", HTMLElement), () => title.value || _("Working"));
  mount(find("#cell-value", HTMLElement), () => value.value);
  effect(() => {
    find("#working", HTMLElement).dataset.heading = title.value;
    if (shown().isPointed) return;
    const words = value.value ? `${title.value}: ${value.value}` : title.value;
    const timer = setTimeout(() => setText(find("#announcement", HTMLElement), words), SETTLE_MS);
    return () => clearTimeout(timer);
  });
}
