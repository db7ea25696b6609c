/** The network on the page: the view in use, the marks over it, and pointing at it. */

import { sizeOf } from "../../common/arrays.js";
import { find, make, watchSize } from "../../common/dom.js";
import { reasonFor } from "../../common/errors.js";
import { lazily } from "../../common/lazy.js";
import { darkTheme } from "../../common/palette.js";
import { LatestTask, pending } from "../../common/tasks.js";
import { isMaps } from "../../engine/reads.js";
import { hasFilters } from "../kinds/kinds.js";
import { Caption } from "./caption.js";
import { FlatView } from "./flat-view.js";
import { LayerView } from "./layer-view.js";
import { Overlay } from "./overlay.js";
import { Surface } from "./surface.js";

/** @import {Layer, Region} from "../../engine/engine.js" */
/** @import {Folds} from "../folds.js" */
/** @import {Shading} from "../shading.js" */
/** @import {VisibleLayers} from "../visible-layers.js" */
/** @import {Gesture, Selection, State, Store} from "../store.js" */
/** @import {Unit, Wiring} from "../wiring.js" */

export class Stage {
  element = find("#stage", HTMLElement);
  /** Holds the marks, and the keyboard's focus. */
  cursor = find("#cursor", HTMLElement);
  surface = new Surface([]);
  /** @type {import("./orbit.js").Orbit | null} once the 3D view has been opened */
  orbit = null;

  #wiring;
  #shading;
  #store;
  #visibleLayers;
  #showField;
  #flat;
  /** @type {import("./space-view.js").SpaceView | null} */
  #space = null;
  #spaceElement = find("#space", HTMLElement);
  #loader = new LatestTask();
  #loadFailure = make("p", "notice");
  #overlay;
  #caption;
  /** @type {Selection | null} */
  #hover = null;
  /** The layer that was last pointed at. */
  #described;
  #isPlaying = false;
  /** What the next frame has to do. */
  #due = { frame: 0, arranging: false, drawing: false };

  /**
   * @param {{wiring: Wiring, shading: Shading, store: Store, visibleLayers: VisibleLayers, folds: Folds}} parts
   * @param {(region: Region | null) => void} showField outlines a part of the input on the pad
   */
  constructor(parts, showField) {
    const { wiring, shading, store, visibleLayers } = parts;
    this.#visibleLayers = visibleLayers;
    this.#wiring = wiring;
    this.#shading = shading;
    this.#store = store;
    this.#showField = showField;
    this.#flat = new FlatView(parts, {
      enlarge: (layer) => store.update({ view: "layer", selection: this.#whole(layer) }),
      turnTo: (layer, channel) => store.select(wiring.middleOf(layer, channel), "step"),
      fold: (group, isFolded) => {
        store.fold(group, isFolded);
        this.flush();
        this.#flat.visit(group);
      },
    });
    this.#overlay = new Overlay(wiring, shading);
    this.#caption = new Caption(wiring, shading);
    this.#described = visibleLayers.layers.find(hasFilters)?.whole ?? wiring.input;

    this.element.addEventListener("pointermove", (event) => this.#point(event));
    this.element.addEventListener("pointerleave", () => this.hover(null));
    this.element.addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("focusin", ({ target }) => this.#describe(target));
    // Rearranging inside the observer's own callback would change the size that it watches.
    for (const element of [this.#flat.element, this.#spaceElement]) {
      watchSize(element, () => this.#schedule({ arranging: true }));
    }
    darkTheme.addEventListener("change", () => this.#schedule({ arranging: true }));
    store.subscribe((...change) => this.#update(...change));
    this.#update(store.state, null);
  }

  /** The layer that the caption is about, as a selection. */
  get describedLayer() {
    return this.#whole(this.#described);
  }

  /**
   * The element that an inspector should follow, when the layers run down the page.
   * @param {string} layer
   */
  anchorFor(layer) {
    if (this.#store.state.view === "3d") return this.#spaceElement;
    const view = this.#flat.views.get(layer);
    return view && !view.hidden ? view : this.#flat.element;
  }

  /** The values have changed. */
  show() {
    this.#flat.show();
    this.#space?.spoil();
    this.#caption.showValue();
    if (this.#store.state.view === "3d") this.#schedule({ drawing: true });
  }

  /** Something has shifted the layers on the page. */
  remeasure() {
    this.#schedule({ drawing: true });
  }

  /** @param {Selection | null} hover */
  hover(hover) {
    if (JSON.stringify(hover) === JSON.stringify(this.#hover)) return;
    this.#hover = hover;
    this.#mark();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    this.#mark();
  }

  /**
   * @param {State} state
   * @param {State | null} before
   * @param {Gesture} [gesture]
   */
  #update(state, before, gesture) {
    if (gesture !== "play") this.#hover = null;
    if (state.selection) this.#described = this.#wiring.layer(state.selection.layer);
    else if (!this.#visibleLayers.layers.some(({ whole }) => whole === this.#described)) {
      this.#described = this.#visibleLayers.layers[0].whole;
    }
    if (state.view !== before?.view) {
      this.element.dataset.view = state.view;
      (state.view === "3d" ? this.#spaceElement : this.#flat.element).prepend(this.cursor);
      if (state.view === "3d") this.#loader.run(this.#loadSpace, this.#sayWhyNot);
    }
    if (state.scale !== before?.scale) this.show();
    if (gesture === "camera") this.#schedule({ drawing: true });
    else this.#schedule({ arranging: true });
  }

  #loadSpace = lazily(async () => {
    const [{ SpaceView }, { Orbit }] = await Promise.all([
      import("./space-view.js"),
      import("./orbit.js"),
    ]);
    this.#loadFailure.remove();
    this.#space = new SpaceView(this.#wiring, this.#shading);
    this.orbit = new Orbit(this.#space, this.#store);
    this.#schedule({ arranging: true });
  });

  /** @param {unknown} error */
  #sayWhyNot = (error) => {
    Object.assign(this.#loadFailure, { role: "alert", textContent: reasonFor(error) });
    this.#spaceElement.append(this.#loadFailure);
  };

  /** @param {{arranging?: true, drawing?: true}} work */
  #schedule(work) {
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
    const { state } = this.#store;
    if (arranging) this.#flat.arrange(state);
    if (state.view === "3d" && this.#space && this.orbit) {
      if (arranging) this.#space.arrange(this.#visibleLayers.layers);
      this.surface = this.#space.draw(this.orbit.camera, this.#raised());
    } else {
      this.surface = this.#flat.surface(this.cursor.getBoundingClientRect());
    }
    this.#overlay.drawWires(this.#flat.wirePaths(this.cursor));
    this.#mark();
  }

  /** In 3D, a map comes to the front if it is the only one of its stack that the selection uses. */
  #raised() {
    const { selection } = this.#store.state;
    const field = selection && selection.level !== "layer" ? this.#wiring.fieldOf(selection) : [];
    return new Map(
      [...field]
        .filter(([name, [maps]]) => maps.length === 1 && isMaps(this.#wiring.layer(name)))
        .map(([name, [maps]]) => [name, maps[0]]),
    );
  }

  #mark() {
    const { selection } = this.#store.state;
    const hover = this.#hover;
    const about = hover ?? selection;
    const traced = about?.level === "unit" ? about : null;
    const field = traced && this.#wiring.fieldOf(traced);
    this.#overlay.draw(this.surface, { traced, field, selection, hover, playing: this.#isPlaying });
    const [, rows, columns] = field?.get(this.#wiring.input.name) ?? [];
    const ends = (/** @type {number[]} */ along) => [along[0], along[along.length - 1]];
    const [[top, bottom], [left, right]] = rows ? [ends(rows), ends(columns)] : [[], []];
    this.#showField(rows ? { top, left, bottom, right } : null);
    const said = about ?? this.describedLayer;
    const visible = about?.level === "layer" ? null : this.#flat.views.get(said.layer)?.visible;
    this.#caption.show(said, visible ?? this.#wiring.layer(said.layer));
    for (const [name, view] of this.#flat.views) {
      view.classList.toggle("described", name === (selection?.layer ?? this.#described.name));
    }
    if (about) this.#flat.views.get(about.layer)?.explain(this.#wiring.indicesOf(about)[0]);
    this.element.classList.toggle("pointing", !!hover);
    if (traced) this.#fetchWeights(traced);
  }

  /**
   * Until a unit's weights have come, or if they cannot, its edges are grey.
   * @param {Unit} unit
   */
  #fetchWeights(unit) {
    const [layer, [index]] = [this.#wiring.layer(unit.layer), this.#wiring.indicesOf(unit)];
    const { weights } = this.#shading;
    if (!hasFilters(layer) || weights.from(layer, index)) return;
    weights.load(layer, index).then(
      () => this.#schedule({ drawing: true }),
      () => {},
    );
  }

  /** @param {PointerEvent} event */
  #point(event) {
    if (event.pointerType === "touch" || this.orbit?.isDragging || isInInspector(event)) return;
    this.#describe(event.target);
    this.hover(this.#pick(event));
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const wasDrag = event.target === this.#space?.canvas && this.orbit?.hasDragged;
    if (isInInspector(event) || !(event.target instanceof HTMLCanvasElement)) return;
    this.cursor.focus({ preventScroll: true, focusVisible: false });
    const picked = wasDrag ? null : this.#pick(event);
    if (picked) this.#store.select(picked);
  }

  /** @param {EventTarget | null} target */
  #describe(target) {
    const view = target instanceof Element && target.closest("layer-view");
    if (!(view instanceof LayerView) || view.dataset.layer === this.#described.name) return;
    this.#described = this.#wiring.layer(view.dataset.layer ?? "");
    this.#mark();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Selection | null}
   */
  #pick({ target, clientX, clientY }) {
    if (!(target instanceof HTMLCanvasElement)) return null;
    const { left, top } = this.cursor.getBoundingClientRect();
    const found = this.surface.pick(clientX - left, clientY - top);
    if (!found) return null;
    const layer = this.#wiring.layer(found.layer);
    if (found.part === "maps") {
      return found.at < sizeOf(layer.shape)
        ? { layer: layer.name, at: found.at, level: "unit" }
        : null;
    }
    const perFilter = sizeOf(layer.weight_shape?.slice(1) ?? []);
    return { ...this.#wiring.middleOf(layer, Math.floor(found.at / perFilter)), level: "filter" };
  }

  /**
   * @param {Layer} layer
   * @returns {Selection}
   */
  #whole(layer) {
    const { selection } = this.#store.state;
    /** @type {Unit} */
    const unit = selection?.layer === layer.name ? selection : this.#wiring.middleOf(layer);
    return { ...unit, level: "layer" };
  }
}

/**
 * On a narrow page the inspector lies among the layers.
 * @param {Event} event
 */
function isInInspector(event) {
  return event.composedPath().some((node) => node instanceof Element && node.id === "inspector");
}
