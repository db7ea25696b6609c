/** The panel that explains the selection, and keeps up with the drawing. */

import { find, make, setText } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { darkTheme } from "../../../common/palette.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _, decimal, threeFigures } from "../../../common/text.ts";
import { keepFitted } from "../../../components/fitting.ts";
import type { Engine, Patch } from "../../../engine/engine.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Gesture } from "../../../state/store.ts";
import type { ActivationCache } from "../activations.ts";
import { channelOf, sayUnit } from "../captions.ts";
import { Editor } from "../edits/editor.ts";
import type { Limits } from "../edits/edits.ts";
import { kindOf } from "../kinds/kinds.ts";
import type { Moves } from "../moves.ts";
import type { Stage } from "../stage/stage.ts";
import type { Selection, State, Store } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";
import { mapPanel, narrowingFor } from "./filter-panel.ts";
import { connectHandover } from "./handover.ts";
import { Header } from "./header.ts";
import { PANELS } from "./kinds/panels.ts";
import { layerPanel } from "./layer-panel.ts";
import { type Choices, type Content, type Context, walkGrid } from "./parts.ts";
import { Patches } from "./patches.ts";
import { Place } from "./place.ts";
import { Player } from "./player.ts";
import { unitPanel } from "./unit-panel.ts";

export type Panel = (context: Context) => Content[];
/** `value` is the selected unit's. */
export type Found = { panel: Panel; value?: number; isGradient?: boolean };

/** A screen reader hears of the selection once it has stood this long. */
const SETTLE_MS = 350;
/** While the pen is down, the panel follows at most this often. */
const PAUSE_MS = 120;

export class Inspector {
  element = find("#inspector", HTMLElement);
  player;

  #body = find("#inspector-body", HTMLElement);
  #panel = find("#panel", HTMLElement);
  #value = find("#inspector-value", HTMLElement);
  #announcement = find("#selection-announcement", HTMLElement);
  #task = new LatestTask();
  #parts;
  #header;
  #place;
  /** What the API was sent for the values now shown. */
  #input: object | null = null;
  #choices: Choices = { channel: null, more: 1 };
  #redraw = () => {};
  #announcing = 0;

  constructor(
    parts: {
      engine: Engine;
      wiring: Wiring;
      activations: ActivationCache;
      store: Store;
      stage: Stage;
      moves: Moves;
      limits: Limits;
    },
    openPatch: (layer: string, patch: Patch) => void,
  ) {
    const { wiring, store, stage, moves } = parts;
    this.#parts = parts;
    this.#header = new Header(store, wiring, moves);
    this.#place = new Place(this.element, stage);
    const isReady = () => !this.#task.isBusy;
    this.player = new Player(store, wiring, isReady, (playing) => stage.setPlaying(playing));

    find("#close", HTMLElement).addEventListener("click", () => this.close());
    // A button that is replaced between press and release would never be clicked.
    this.#panel.addEventListener("pointerdown", () => this.player.stop());
    this.#panel.addEventListener("click", (event) => {
      const unit = unitOf(event);
      if (!unit) return;
      store.select({ ...wiring.unreshaped(unit), level: "unit" });
      this.focus();
      this.element.addEventListener("explained", () => this.#place.favourWorking(), { once: true });
    });
    for (const type of ["pointermove", "focusin"]) {
      this.#panel.addEventListener(type, (event) => {
        const unit = unitOf(event);
        stage.hover(unit && { ...wiring.unreshaped(unit), level: "unit" });
      });
    }
    for (const type of ["pointerleave", "focusout"]) {
      this.#panel.addEventListener(type, () => stage.hover(null));
    }
    darkTheme.addEventListener("change", () => this.#redraw());
    keepFitted(this.#body);
    store.catchUp((...change) => this.#update(...change));
    this.#panel.addEventListener("keydown", walkGrid);
    new Editor(parts, parts.limits);
    this.#panel.after(new Patches(parts, openPatch).element);
    connectHandover(parts, () => this.#input);
  }

  show(input: object, isDrawing: boolean) {
    if (input === this.#input) return this.#redraw();
    this.#input = input;
    this.#refresh(!isDrawing);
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
    this.element.hidden = !selection;
    if (hasMoved) this.#redraw = () => {};
    if (!selection) {
      this.#task.cancel();
      return this.#panel.replaceChildren();
    }
    const isElsewhere = selection.layer !== before.selection?.layer;
    const isAnotherPanel = isElsewhere || selection.level !== before.selection?.level;
    if (isAnotherPanel) this.#choices = { channel: null, more: 1 };
    if (hasMoved) {
      this.#panel.ariaBusy = "true";
      this.#refresh(true, gesture === "play");
    }
    this.#header.show(selection);
    this.#place.moveTo(selection, isElsewhere || view !== before.view, gesture);
    if (isAnotherPanel) this.#body.scrollTop = 0;
  }

  #refresh(isUrgent: boolean, isPlaying = false) {
    const { selection } = this.#parts.store.state;
    const input = this.#input;
    if (!selection || !input) return;
    // The unit changes with each step of playing; the kernel on show should not.
    if (isPlaying) this.#choices.channel ??= this.#shownChannel();
    const show = (found: Found) => {
      if (selection !== this.#parts.store.state.selection) return;
      this.#redraw = () => this.#draw(selection, found);
      this.#redraw();
      this.#announce(selection, found.value);
    };
    const fail = (error: unknown) => {
      this.player.stop();
      const words = reasonFor(error);
      show({ panel: () => [make("p", "notice", words)] });
    };
    this.#task.run(() => this.#fetch(selection, input).then(show), fail, isUrgent ? 0 : PAUSE_MS);
  }

  #shownChannel() {
    const shown = this.#panel.querySelector(".channel[aria-pressed=true]");
    return shown instanceof HTMLElement ? Number(shown.dataset.channel) : null;
  }

  async #fetch(selection: Selection, input: object): Promise<Found> {
    const { engine, wiring, activations } = this.#parts;
    const layer = wiring.layer(selection.layer);
    const backward = activations.derived?.explain?.(selection);
    if (backward) return backward;
    const [indices, channel] = [wiring.indicesOf(selection), wiring.channelOf(selection)];
    const { unitPanel: explain, filterPanel, overview } = PANELS[layer.kind] ?? {};
    if (overview && layer.tokens && selection.level !== "unit")
      return { panel: await overview(this.#parts, layer, input) };
    if (selection.level === "layer") {
      const histogram = await engine.histogram(layer.name, input);
      return { panel: (context) => layerPanel(context, histogram) };
    }
    if (selection.level === "unit") {
      const working = await engine.working(layer.name, indices, input);
      return { panel: (context) => unitPanel(context, working, explain), value: working.value };
    }
    if (!filterPanel) {
      const map =
        isMaps(layer) || layer.tokens ? await activations.map(layer, channel, input) : null;
      return { panel: (context) => mapPanel(context, map) };
    }
    const query = narrowingFor(layer, this.#choices);
    const maps = await engine.filterMaps(layer.name, channel, input, query);
    return { panel: (context) => filterPanel(context, maps) };
  }

  #draw(selection: Selection, { panel, value, isGradient }: Found) {
    const { wiring, activations } = this.#parts;
    const focused = this.#panel.querySelector(":focus");
    const choose = (choices: Partial<Choices>) => {
      Object.assign(this.#choices, choices);
      if (selection.level === "filter") this.#refresh(true);
      else this.#redraw();
    };
    const layer = wiring.layer(selection.layer);
    this.#panel.replaceChildren(
      ...panel({
        wiring,
        activations,
        selection,
        layer,
        kind: kindOf(layer),
        choices: this.#choices,
        choose,
      }),
    );
    this.#panel.ariaBusy = "false";
    setText(this.#value, value === undefined ? "" : (isGradient ? threeFigures : decimal)(value));
    if (focused instanceof HTMLElement) {
      const same = this.#panel.querySelector(
        `[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`,
      );
      (same instanceof HTMLElement ? same : this.#body).focus({ preventScroll: true });
    }
    this.element.dispatchEvent(new CustomEvent("explained", { bubbles: true, detail: selection }));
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
      else setText(this.#announcement, words);
    }, SETTLE_MS);
  }
}

/** The unit that a term of the working stands for. */
function unitOf({ target }: Event): Unit | null {
  const term = target instanceof Element && target.closest(".term");
  if (!(term instanceof HTMLElement)) return null;
  return { layer: term.dataset.source ?? "", at: Number(term.dataset.at) };
}
