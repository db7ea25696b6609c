/**
 * The network on the page: the view in use, the marks over it, and pointing at it. Marks are placed
 * by measuring the layers, so a change of state is drawn in the next frame, after the page's views.
 */

import { effect, signal, untracked } from "@preact/signals-core";
import { render } from "lit";
import { find, watchSize } from "../../../common/dom.ts";
import { isEqual } from "../../../common/equal.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { isDarkTheme } from "../../../common/palette.ts";
import { pending } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import type { InputPanel } from "../../../components/input/panel.ts";
import { colourKey, signKey } from "../../../components/legend.ts";
import { showLive } from "../../../components/live-numbers.ts";
import { alertNotice } from "../../../components/notice.ts";
import { mount } from "../../../components/view.ts";
import type { Layer } from "../../../engine/engine.ts";
import { regionIn } from "../../../engine/reads.ts";
import { type Gesture, watch } from "../../../state/store.ts";
import { displayIs } from "../../../state/switches.ts";
import { hasFilters } from "../kinds/kinds.ts";
import { SpaceView } from "../space/view.ts";
import { isBrief, type Selection, type State, stepsOf } from "../store.ts";
import type { Unit } from "../wiring.ts";
import { caption } from "./caption.ts";
import { FlatView } from "./flat-view.ts";
import { LayerView } from "./layer-view.ts";
import { type Lines, overlay } from "./overlay.ts";
import { firstTap, pickAt } from "./picking.ts";
import { Surface } from "./surface.ts";
import type { StageParts } from "./types.ts";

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
  #overlay = find("#overlay", SVGSVGElement);
  #caption = find("#caption", HTMLElement);
  #key = find("#key", HTMLElement);
  #notice = signal("");
  #wires: Lines = { plain: "", skips: "", pluses: "", fans: "" };
  /** What the API was sent for the values now shown. */
  #input: object = { strokes: [] };
  #hover: Selection | null = null;
  /** The layer that was last pointed at. */
  #described;
  #markLayer: ((view: LayerView) => void) | undefined;
  #isPlaying = false;
  #isTouched = false;
  /** Going backwards, a unit's edges lead to its readers, and must follow each new reading. */
  #wasBackward = false;
  /** What the next frame has to do. With a frame, the layers are at least measured again. */
  #due = { frame: 0, arranging: false, marking: false };

  /** @param inputPanel its pad shows a unit's receptive field */
  constructor(parts: StageParts, inputPanel: InputPanel) {
    const { wiring, store, visibleLayers } = parts;
    this.#parts = parts;
    this.#inputPanel = inputPanel;
    this.#described = visibleLayers.layers.find(hasFilters)?.whole ?? wiring.input;
    this.#flat = new FlatView(parts, {
      enlarge: (layer) => this.enlarge(layer),
      unhide: (name) => {
        store.update({ hidden: store.state.hidden.filter((other) => other !== name) });
        this.flush();
        this.#flat.views.get(name)?.nameButton?.focus({ preventScroll: true });
      },
      fold: (group, isFolded) => {
        store.fold(group, isFolded);
        this.flush();
        this.#flat.visit(group);
      },
      mark: (view) => this.#markLayer?.(view),
    });

    this.element.addEventListener("pointermove", (event) => this.#point(event));
    this.element.addEventListener("pointerdown", ({ pointerType }) => {
      this.#isTouched = pointerType === "touch";
    });
    this.element.addEventListener("pointerleave", () => this.hover(null));
    this.element.addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("focusin", ({ target }) => this.#describe(target));

    // Rearranging inside the observer's own callback would change the size that it watches.
    const rearrange = () => this.#rearrange();
    watchSize(this.#flat.element, rearrange);
    watchSize(this.#spaceElement, rearrange);
    watch(() => isDarkTheme.value, rearrange);
    addEventListener("displaychange", rearrange);
    store.subscribe((...change) => this.#update(...change));
    this.#update(store.state, null);

    mount(find("#stage-alert", HTMLElement), () =>
      alertNotice(this.#notice.value, { id: "stage-notice" }),
    );
    // A saved picture goes without the banner of edits.
    effect(() => {
      const steps = stepsOf({ backward: store.get("backward") });
      const isEdited = store.get("edits").length > 0 || steps.length > 0;
      find("main", HTMLElement).dataset.caveat = isEdited ? _("Edited network") : "";
    });
  }

  /** The layer that the caption is about, as a selection. */
  get describedLayer() {
    return this.#whole(this.#described);
  }

  /** The element that an inspector should follow, when the layers run down the page. */
  anchorFor(layer: string) {
    const { view } = this.#parts.store.state;
    if (view === "3d") return this.#spaceElement;
    const own = this.#flat.views.get(layer);
    return view !== "diagram" && own && !own.hidden ? own : this.#flat.element;
  }

  enlarge(layer: Layer) {
    // A frame has no toolbar to come back by.
    const view = displayIs("embedded") ? "flat" : "layer";
    this.#parts.store.update({ view, selection: this.#whole(layer) });
  }

  activeUnit(layer: Layer) {
    return this.#parts.activations.of(layer).activeUnit(layer);
  }

  /** How many units of a list are drawn in one row. */
  columnsOf(name: string) {
    const volume = this.#openSpace?.volumes.find(({ layer }) => layer.name === name);
    return volume?.grid[2] ?? this.surface.planes(name)[0]?.columns ?? 1;
  }

  /**
   * This runs at every move of the pen.
   * @param input what the API was sent for the values that are now here
   */
  show(input: object) {
    const { store, visibleLayers } = this.#parts;
    const { backward } = store.state;
    this.#input = input;
    this.#flat.show();
    this.space?.show(input);
    const about = this.#about;
    showLive(this, () => this.#showCaption());
    // The most active maps may be others now.
    if (visibleLayers.layers.some(({ among }) => among !== undefined))
      this.#schedule({ marking: !!about });
    if (about && (backward || this.#wasBackward)) this.#mark();
    this.#wasBackward = !!backward;
  }

  /** From now on, `mark` draws over each layer's maps, whenever they have been painted. */
  markLayers(mark: (view: LayerView) => void) {
    this.#markLayer = mark;
    this.#flat.show();
  }

  hover(hover: Selection | null) {
    if (isEqual(hover, this.#hover)) return;
    this.#hover = hover;
    this.#mark();
  }

  setPlaying(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    untracked(() => this.#mark());
  }

  /** Something has shifted the layers on the page. */
  remeasure() {
    this.#schedule({ marking: true });
  }

  #rearrange() {
    this.#schedule({ arranging: true, marking: true });
  }

  #schedule({ arranging = false, marking = false }) {
    this.#due.arranging ||= arranging;
    this.#due.marking ||= marking;
    pending.add(this);
    this.#due.frame ||= requestAnimationFrame(() => this.flush());
  }

  /** Does now what was due in the next frame. */
  flush() {
    const { frame, arranging, marking } = this.#due;
    if (!frame) return;
    cancelAnimationFrame(frame);
    pending.delete(this);
    this.#due = { frame: 0, arranging: false, marking: false };
    untracked(() => {
      if (arranging && this.#parts.store.state.view !== "diagram") {
        this.#flat.arrange();
        this.#openSpace?.arrange();
      }
      const origin = this.cursor.getBoundingClientRect();
      this.surface = this.#flat.surface(origin);
      this.#wires = {
        ...this.#flat.wirePaths(origin),
        fans: this.#flat.fans(origin, this.surface),
      };
      if (marking) this.#mark();
    });
  }

  #update(state: State, before: State | null, gesture?: Gesture) {
    const { view, scale, selection, tour } = state;
    const { wiring, visibleLayers } = this.#parts;
    // This moves the layers, so it comes before anything scrolls to one of them.
    const isTouring = tour && tour !== "end";
    find("main", HTMLElement).classList.toggle("brief", isBrief(state) && !isTouring);
    if (gesture !== "play") this.#hover = null;
    if (selection) this.#described = wiring.layer(selection.layer);
    else if (!visibleLayers.layers.some(({ whole }) => whole === this.#described))
      this.#described = visibleLayers.layers[0].whole;
    if (view !== before?.view) {
      this.element.dataset.view = view;
      (view === "3d" ? this.#spaceElement : this.#flat.element).prepend(this.cursor);
      this.#notice.value = "";
      if (view === "3d") queueMicrotask(() => this.#startSpace());
    }
    if (scale !== before?.scale) this.show(this.#input);
    if (gesture !== "camera") return this.#rearrange();
    this.space?.redraw();
    this.remeasure();
  }

  get #openSpace() {
    return this.#parts.store.state.view === "3d" ? this.space : null;
  }

  #startSpace() {
    if (this.space) return;
    try {
      this.space = new SpaceView(this.#parts);
      this.space.show(this.#input);
      this.#rearrange();
    } catch (error) {
      if (error instanceof Refusal) this.#parts.store.update({ view: "flat" }, "fallback");
      this.#notice.value = reasonFor(error);
    }
  }

  /** What the marks and the caption are about. */
  get #about() {
    return this.#hover ?? this.#parts.store.state.selection;
  }

  #mark() {
    const { store, wiring, activations } = this.#parts;
    const { selection } = store.state;
    const about = this.#about;
    const traced = about?.level === "unit" ? about : null;
    const isBackward = activations.derived?.readers && !this.#openSpace;
    const field = traced && !isBackward ? wiring.fieldOf(traced) : null;
    const marks = { traced, field, selection, hover: this.#hover, playing: this.#isPlaying };
    render(overlay(this.#parts, this.surface, this.#wires, marks), this.#overlay);
    this.#openSpace?.mark(marks);
    this.#inputPanel.showField(field && regionIn(field.get(wiring.input.name)));
    this.#showCaption();
    for (const [name, view] of this.#flat.views)
      view.classList.toggle("described", name === (selection?.layer ?? this.#described.name));
    if (about) this.#flat.views.get(about.layer)?.explain(wiring.channelOf(about));
    this.element.classList.toggle("pointing", !!this.#hover);
    if (traced && !this.#openSpace) this.#fetchWeights(traced);
  }

  #showCaption() {
    const { wiring, activations } = this.#parts;
    const about = this.#about ?? this.describedLayer;
    const visible = this.#about?.level !== "layer" && this.#flat.views.get(about.layer)?.visible;
    const layer = visible || wiring.layer(about.layer);
    const byWeight = !this.#openSpace && !activations.derived?.readers;
    render(caption(this.#parts, about, layer, byWeight), this.#caption);
    const { derived, signed } = activations;
    render(derived ? colourKey(derived.key) : signKey(signed), this.#key);
  }

  /** Until a unit's weights have come, or if they cannot, its edges are grey. */
  #fetchWeights(unit: Unit) {
    const { wiring, activations } = this.#parts;
    const layer = wiring.layer(unit.layer);
    const filter = wiring.channelOf(unit);
    if (!hasFilters(layer) || activations.weights.from(layer, filter)) return;
    activations.weights.load(layer, filter).then(
      () => this.remeasure(),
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
    if (isInInspector(event) || !(event.target instanceof HTMLCanvasElement)) return;
    this.cursor.focus({ preventScroll: true, focusVisible: false });
    const wasDrag = event.target === this.space?.canvas && this.space.orbit.hasDragged;
    const picked = wasDrag ? null : this.#pick(event);
    if (!picked) return;
    const { store } = this.#parts;
    const isFirstTap = this.#isTouched && !store.state.selection;
    store.select(isFirstTap ? firstTap(this.#parts, this.surface, picked) : picked);
  }

  #describe(target: EventTarget | null) {
    const view = target instanceof Element && target.closest("layer-view");
    if (!(view instanceof LayerView) || view.visible.whole === this.#described) return;
    this.#described = view.visible.whole;
    this.#mark();
  }

  #pick({ target, clientX, clientY }: MouseEvent): Selection | null {
    if (!(target instanceof HTMLCanvasElement)) return null;
    const { left, top } = this.cursor.getBoundingClientRect();
    if (target !== this.space?.canvas)
      return pickAt(this.#parts, this.surface, clientX - left, clientY - top);
    const unit = this.space.pick(clientX - left, clientY - top);
    return unit && { ...unit, level: "unit" };
  }

  #whole(layer: Layer): Selection {
    const { selection } = this.#parts.store.state;
    const unit: Unit = selection?.layer === layer.name ? selection : this.activeUnit(layer);
    return { ...unit, level: "layer" };
  }
}

/** On a narrow page the inspector lies among the layers. */
const isInInspector = (event: Event) =>
  event.composedPath().some((node) => node instanceof Element && node.id === "inspector");
