/** The network on the page: the view in use, the marks over it, and pointing at it. */

import { sizeOf } from "../../../common/arrays.ts";
import { find, setText, watchSize } from "../../../common/dom.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { darkTheme } from "../../../common/palette.ts";
import { pending } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import type { InputPanel } from "../../../components/input/panel.ts";
import type { Engine, Layer } from "../../../engine/engine.ts";
import { isMaps, regionIn } from "../../../engine/reads.ts";
import type { Gesture } from "../../../state/store.ts";
import { displayIs } from "../../../state/switches.ts";
import type { ActivationCache } from "../activations.ts";
import type { Folds } from "../folds.ts";
import { hasFilters } from "../kinds/kinds.ts";
import { SpaceView } from "../space/view.ts";
import { type Selection, type State, type Store, stepsOf } from "../store.ts";
import type { VisibleLayers } from "../visible-layers.ts";
import type { Unit, Wiring } from "../wiring.ts";
import { Caption } from "./caption.ts";
import { FlatView } from "./flat-view.ts";
import { LayerView } from "./layer-view.ts";
import { Overlay } from "./overlay.ts";
import { Surface } from "./surface.ts";

export type StageParts = {
  engine: Engine;
  wiring: Wiring;
  activations: ActivationCache;
  store: Store;
  visibleLayers: VisibleLayers;
  folds: Folds;
};

/** In CSS pixels. A finger cannot aim at a cell that is smaller. */
const FINGER = 8;
/** Below this share of the largest in its map, a value counts as nothing happening. */
const QUIET = 0.25;

export class Stage {
  element = find("#stage", HTMLElement);
  /** Holds the marks, and the keyboard's focus. */
  cursor = find("#cursor", HTMLElement);
  surface = new Surface([]);
  /** Once the 3D view has been opened. */
  space: SpaceView | null = null;

  #parts;
  #inputPanel;
  #flat;
  #spaceElement = find("#space", HTMLElement);
  #notice = find("#stage-notice", HTMLElement);
  /** What the API was sent for the values now shown. */
  #input: object = { strokes: [] };
  #overlay;
  #caption;
  #hover: Selection | null = null;
  /** The layer that was last pointed at. */
  #described;
  #isPlaying = false;
  #isTouched = false;
  /** Going backwards, a unit's edges lead to its readers, and must follow each new reading. */
  #wasBackward = false;
  /** What the next frame has to do. */
  #due = { frame: 0, arranging: false, drawing: false };

  /** @param inputPanel its pad shows a unit's receptive field */
  constructor(parts: StageParts, inputPanel: InputPanel) {
    const { wiring, activations, store, visibleLayers } = parts;
    this.#parts = parts;
    this.#inputPanel = inputPanel;
    // A saved picture goes without the banner of edits.
    store.subscribe((state) => {
      const isEdited = state.edits.length > 0 || stepsOf(state).length > 0;
      find("main", HTMLElement).dataset.caveat = isEdited ? _("Edited network") : "";
    });
    this.#flat = new FlatView(parts, {
      enlarge: (layer) => {
        if (store.state.view === "3d") this.space?.orbit.glideTo(layer.name);
        // A frame has no toolbar to come back by.
        else if (displayIs("embedded"))
          store.update({ view: "flat", selection: this.#whole(layer) });
        else store.update({ view: "layer", selection: this.#whole(layer) });
      },
      unhide: ({ name }) => {
        store.update({ hidden: store.state.hidden.filter((other) => other !== name) });
        this.flush();
        this.#flat.views.get(name)?.nameButton.focus({ preventScroll: true });
      },
      turnTo: (layer, channel) => store.select(activations.activeUnit(layer, channel), "step"),
      fold: (group, isFolded) => {
        store.fold(group, isFolded);
        this.flush();
        this.#flat.visit(group);
      },
    });
    this.#overlay = new Overlay(wiring, activations);
    this.#caption = new Caption(wiring, activations);
    this.#described = visibleLayers.layers.find(hasFilters)?.whole ?? wiring.input;

    this.element.addEventListener("pointermove", (event) => this.#point(event));
    this.element.addEventListener(
      "pointerdown",
      (event) => (this.#isTouched = event.pointerType === "touch"),
    );
    this.element.addEventListener("pointerleave", () => this.hover(null));
    this.element.addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("focusin", ({ target }) => this.#describe(target));
    // Rearranging inside the observer's own callback would change the size that it watches.
    for (const element of [this.#flat.element, this.#spaceElement]) {
      watchSize(element, () => this.#schedule({ arranging: true }));
    }
    darkTheme.addEventListener("change", () => this.#schedule({ arranging: true }));
    addEventListener("displaychange", () => this.#schedule({ arranging: true }));
    store.subscribe((...change) => this.#update(...change));
    this.#update(store.state, null);
  }

  /** The layer that the caption is about, as a selection. */
  get describedLayer() {
    return this.#whole(this.#described);
  }

  /** The element that an inspector should follow, when the layers run down the page. */
  anchorFor(layer: string) {
    if (this.#parts.store.state.view === "3d") return this.#spaceElement;
    if (this.#parts.store.state.view === "diagram") return this.#flat.element;
    const view = this.#flat.views.get(layer);
    return view && !view.hidden ? view : this.#flat.element;
  }

  activeUnit(layer: Layer) {
    return this.#parts.activations.of(layer).activeUnit(layer);
  }

  /** How many units of a list are drawn in one row. */
  columnsOf(name: string) {
    const volume = this.#openSpace?.volumes.find(({ layer }) => layer.name === name);
    return volume?.grid[2] ?? this.surface.planes(name)[0]?.columns ?? 1;
  }

  /** @param input what the API was sent for the values that are now here */
  show(input: object) {
    this.#input = input;
    this.#flat.show();
    this.space?.show(input);
    this.#caption.showValue();
    // The most active maps may be others now.
    if (this.#parts.visibleLayers.layers.some(({ among }) => among !== undefined)) this.remeasure();
    if (this.#parts.store.state.backward || this.#wasBackward) this.#mark();
    this.#wasBackward = !!this.#parts.store.state.backward;
  }

  /** Something has shifted the layers on the page. */
  remeasure() {
    this.#schedule({ drawing: true });
  }

  hover(hover: Selection | null) {
    if (JSON.stringify(hover) === JSON.stringify(this.#hover)) return;
    this.#hover = hover;
    this.#mark();
  }

  setPlaying(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    this.#mark();
  }

  #update(state: State, before: State | null, gesture?: Gesture) {
    if (gesture !== "play") this.#hover = null;
    if (state.selection) this.#described = this.#parts.wiring.layer(state.selection.layer);
    else if (!this.#parts.visibleLayers.layers.some(({ whole }) => whole === this.#described)) {
      this.#described = this.#parts.visibleLayers.layers[0].whole;
    }
    if (state.view !== before?.view) {
      this.element.dataset.view = state.view;
      (state.view === "3d" ? this.#spaceElement : this.#flat.element).prepend(this.cursor);
      this.#notice.hidden = true;
      if (state.view === "3d") queueMicrotask(() => this.#startSpace());
    }
    if (state.scale !== before?.scale) this.show(this.#input);
    if (gesture === "camera") this.space?.redraw();
    this.#schedule(gesture === "camera" ? { drawing: true } : { arranging: true });
  }

  get #openSpace() {
    return this.#parts.store.state.view === "3d" ? this.space : null;
  }

  #startSpace() {
    if (this.space) return;
    try {
      this.space = new SpaceView(this.#parts);
      this.space.show(this.#input);
      this.#schedule({ arranging: true });
    } catch (error) {
      if (error instanceof Refusal) this.#parts.store.update({ view: "flat" }, "fallback");
      setText(this.#notice, reasonFor(error));
      this.#notice.hidden = false;
    }
  }

  #schedule(work: { arranging?: true; drawing?: true }) {
    Object.assign(this.#due, work);
    pending.add(this);
    this.#due.frame ||= requestAnimationFrame(() => this.flush());
  }

  /** Does now what was due in the next frame. */
  flush() {
    const { frame, arranging, drawing } = this.#due;
    cancelAnimationFrame(frame);
    pending.delete(this);
    this.#due = { frame: 0, arranging: false, drawing: false };
    if (!arranging && !drawing) return;
    const { state } = this.#parts.store;
    if (arranging && state.view !== "diagram") {
      this.#flat.arrange(state);
      this.#openSpace?.arrange();
    }
    this.surface = this.#flat.surface(this.cursor.getBoundingClientRect());
    this.#overlay.drawWires(this.#flat.wirePaths(this.cursor));
    this.#mark();
  }

  #mark() {
    const { selection } = this.#parts.store.state;
    const hover = this.#hover;
    const about = hover ?? selection;
    const traced = about?.level === "unit" ? about : null;
    const isBackward = this.#parts.activations.derived?.readers && !this.#openSpace;
    const field = traced && !isBackward ? this.#parts.wiring.fieldOf(traced) : null;
    const marks = { traced, field, selection, hover, playing: this.#isPlaying };
    this.#overlay.draw(this.surface, marks);
    this.#openSpace?.mark(marks);
    this.#inputPanel.showField(field && regionIn(field.get(this.#parts.wiring.input.name)));
    const said = about ?? this.describedLayer;
    const visible = about?.level === "layer" ? null : this.#flat.views.get(said.layer)?.visible;
    this.#caption.show(said, visible ?? this.#parts.wiring.layer(said.layer), !this.#openSpace);
    for (const [name, view] of this.#flat.views) {
      view.classList.toggle("described", name === (selection?.layer ?? this.#described.name));
    }
    if (about) this.#flat.views.get(about.layer)?.explain(this.#parts.wiring.channelOf(about));
    this.element.classList.toggle("pointing", !!hover);
    if (traced && !this.#openSpace) this.#fetchWeights(traced);
  }

  /** Until a unit's weights have come, or if they cannot, its edges are grey. */
  #fetchWeights(unit: Unit) {
    const [layer, index] = [
      this.#parts.wiring.layer(unit.layer),
      this.#parts.wiring.channelOf(unit),
    ];
    const { weights } = this.#parts.activations;
    if (!hasFilters(layer) || weights.from(layer, index)) return;
    weights.load(layer, index).then(
      () => this.#schedule({ drawing: true }),
      () => {},
    );
  }

  #point(event: PointerEvent) {
    if (event.pointerType === "touch" || this.space?.orbit.isDragging || isInInspector(event))
      return;
    this.#describe(event.target);
    this.hover(this.#pick(event));
  }

  #click(event: MouseEvent) {
    const wasDrag = event.target === this.space?.canvas && this.space.orbit.hasDragged;
    if (isInInspector(event) || !(event.target instanceof HTMLCanvasElement)) return;
    this.cursor.focus({ preventScroll: true, focusVisible: false });
    const picked = wasDrag ? null : this.#pick(event);
    if (picked)
      this.#parts.store.select(this.#isBlindTap(picked) ? this.#inSameMap(picked) : picked);
  }

  /**
   * A first tap on a map of tiny cells means that map, so it should not land where nothing happens.
   */
  #isBlindTap(picked: Selection) {
    const { activations, store } = this.#parts;
    const cell = this.surface.locate(picked)?.spot.matrix.a ?? FINGER;
    if (!this.#isTouched || store.state.selection || cell >= FINGER) return false;
    const [own = 0, best = 0] = [picked, this.#inSameMap(picked)].map((unit) =>
      activations.value(unit),
    );
    return Math.abs(own) < QUIET * best;
  }

  #inSameMap(picked: Selection) {
    const { activations, wiring } = this.#parts;
    const layer = wiring.layer(picked.layer);
    return {
      ...picked,
      ...activations.activeUnit(
        layer,
        isMaps(layer) || layer.tokens ? wiring.channelOf(picked) : undefined,
      ),
    };
  }

  #describe(target: EventTarget | null) {
    const view = target instanceof Element && target.closest("layer-view");
    if (!(view instanceof LayerView) || view.dataset.layer === this.#described.name) return;
    this.#described = this.#parts.wiring.layer(view.dataset.layer ?? "");
    this.#mark();
  }

  #pick({ target, clientX, clientY }: MouseEvent): Selection | null {
    if (!(target instanceof HTMLCanvasElement)) return null;
    const { left, top } = this.cursor.getBoundingClientRect();
    if (target === this.space?.canvas) {
      const unit = this.space.pick(clientX - left, clientY - top);
      return unit && { ...unit, level: "unit" };
    }
    const found = this.surface.pick(clientX - left, clientY - top);
    if (!found) return null;
    const layer = this.#parts.wiring.layer(found.layer);
    if (found.part === "maps") {
      return found.at < sizeOf(layer.shape)
        ? { layer: layer.name, at: found.at, level: "unit" }
        : null;
    }
    const perFilter = sizeOf(layer.weight_shape?.slice(1) ?? []);
    return {
      ...this.#parts.activations.activeUnit(layer, Math.floor(found.at / perFilter)),
      level: "filter",
      weight: found.at % perFilter,
    };
  }

  #whole(layer: Layer): Selection {
    const { selection } = this.#parts.store.state;
    const unit: Unit = selection?.layer === layer.name ? selection : this.activeUnit(layer);
    return { ...unit, level: "layer" };
  }
}

/** On a narrow page the inspector lies among the layers. */
function isInInspector(event: Event) {
  return event.composedPath().some((node) => node instanceof Element && node.id === "inspector");
}
