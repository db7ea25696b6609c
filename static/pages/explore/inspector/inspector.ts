/** The panel that explains the selection, and keeps up with the drawing. */

import { computed, signal } from "@preact/signals-core";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import { keepFitted } from "../../../components/fitting.ts";
import { notice } from "../../../components/notice.ts";
import { mount } from "../../../components/view.ts";
import { type Gesture, watch } from "../../../state/store.ts";
import { gradientPanelFor } from "../backward/panels.ts";
import { channelOf, sayUnit } from "../captions.ts";
import type { Parts } from "../parts.ts";
import type { Selection, State } from "../store.ts";
import type { Unit } from "../wiring.ts";
import type { Choices, Context, Panel } from "./context.ts";
import { panelFor } from "./panels.ts";
import { Placement } from "./placement.ts";
import { Player } from "./player.ts";

/** A screen reader hears of the selection once it has stood this long. */
const SETTLE_MS = 350;
/** While the pen is down, the panel follows at most this often. */
const PAUSE_MS = 120;

const firstChoices = (): Choices => ({ more: signal(1) });

export class Inspector {
  player;
  /** The selected unit's value, as it is written. */
  value = computed(() => this.#shown.value?.written ?? "");

  #element = find("#inspector", HTMLElement);
  #body = find("#inspector-body", HTMLElement);
  #panel = find("#panel", HTMLElement);
  #shown = signal<Panel | null>(null);
  #announcement = signal("");
  #task = new LatestTask();
  #choices = firstChoices();
  /** Whether the user has just pressed a term. */
  #isFollowing = false;
  #announcing = 0;
  #parts;
  #placement;

  constructor(parts: Parts) {
    const { store, stage, subject } = parts;
    this.#parts = parts;
    this.#placement = new Placement(this.#element, stage);
    this.player = new Player(parts, () => (this.#task.isBusy ? null : this.#choices));
    mount(this.#panel, () => this.#shown.value?.view());
    mount(find("#selection-announcement", HTMLElement), () => this.#announcement.value);
    keepFitted(this.#body);
    // A term must not change between press and release.
    this.#panel.addEventListener("pointerdown", () => this.player.stop());
    store.subscribe((...change) => this.#update(...change));
    watch(
      () => subject.value,
      (now, before) => {
        const shown = this.#shown.value;
        if (now?.input !== before?.input) this.#refresh(now?.isDrawing ? PAUSE_MS : 0);
        // Other layers have been read for the same input, and the colour scales follow them.
        else if (shown) this.#shown.value = { ...shown };
      },
    );
  }

  focus() {
    this.#body.focus({ preventScroll: true });
  }

  close() {
    this.#parts.store.update({ selection: null });
    this.#parts.stage.cursor.focus({ preventScroll: true });
  }

  #update({ selection, view, hidden, open }: State, before: State, gesture?: Gesture) {
    const hasMoved = selection !== before.selection;
    const isAsItWas = view === before.view && hidden === before.hidden && open === before.open;
    if (!hasMoved && isAsItWas) return;
    this.#element.hidden = !selection;
    if (!selection) {
      this.#task.cancel();
      this.#shown.value = null;
      return;
    }
    const isElsewhere = selection.layer !== before.selection?.layer;
    const isAnotherTab = isElsewhere || selection.level !== before.selection?.level;
    if (isAnotherTab) this.#choices = firstChoices();
    if (hasMoved) {
      this.#panel.ariaBusy = "true";
      this.#refresh();
    }
    this.#placement.moveTo(selection, isElsewhere || view !== before.view, gesture);
    if (isAnotherTab) this.#body.scrollTop = 0;
  }

  #refresh(delay = 0) {
    const { selection } = this.#parts.store.state;
    const input = this.#parts.subject.value?.input;
    if (!selection || !input) return;
    const context = this.#contextFor(selection, input);
    this.#task.run(
      async () => this.#show(selection, await (gradientPanelFor(context) ?? panelFor(context))),
      (error) => {
        this.player.stop();
        this.#show(selection, { view: () => notice(reasonFor(error)) });
      },
      delay,
    );
  }

  #contextFor(selection: Selection, input: object): Context {
    const { wiring, store, stage } = this.#parts;
    const choices = this.#choices;
    const asSelection = (unit: Unit): Selection => ({ ...wiring.unreshaped(unit), level: "unit" });
    return {
      ...this.#parts,
      selection,
      layer: wiring.layer(selection.layer),
      input,
      choices,
      showMore: () => {
        this.#keepingFocus(() => (choices.more.value *= 4));
        // That tab fetches only as many maps as it shows.
        if (selection.level === "filter") this.#refresh();
      },
      goTo: (unit) => {
        store.select(asSelection(unit));
        this.focus();
        this.#isFollowing = true;
      },
      pointAt: (unit) => stage.hover(unit && asSelection(unit)),
    };
  }

  #show(selection: Selection, panel: Panel) {
    if (selection !== this.#parts.store.state.selection) return;
    this.#keepingFocus(() => (this.#shown.value = panel));
    this.#panel.ariaBusy = "false";
    if (this.#isFollowing) this.#placement.favourWorking();
    this.#isFollowing = false;
    this.#announce(selection, panel.value);
    this.#element.dispatchEvent(new CustomEvent("explained", { bubbles: true, detail: selection }));
  }

  /** If a change removes the focused button, the keys must still reach the inspector. */
  #keepingFocus(change: () => void) {
    const focused = this.#panel.querySelector(":focus");
    change();
    if (focused && !focused.isConnected) this.focus();
  }

  #announce(selection: Selection, value?: number) {
    const { wiring } = this.#parts;
    const { layer, level } = selection;
    const words = {
      layer: _("Layer %(layer)s", { layer }),
      filter: _("%(layer)s, %(place)s", { layer, place: channelOf(wiring, selection) }),
      unit: value === undefined ? "" : sayUnit(wiring, selection, value),
    }[level];
    this.#panel.dataset.heading = words;
    clearTimeout(this.#announcing);
    this.#announcing = setTimeout(() => {
      if (this.player.isPlaying) this.#announce(selection, value);
      else this.#announcement.value = words;
    }, SETTLE_MS);
  }
}
