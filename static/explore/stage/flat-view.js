/** The layers laid flat: all of them, or one large beside what it reads. */

import { find, make } from "../../common/dom.js";
import { MOST_LABELLED } from "./blocks.js";
import { closeup } from "./closeup.js";
import { LayerView } from "./layer-view.js";
import { columnsOf, Layout } from "./layout.js";
import { lookOf } from "./look.js";
import { Surface } from "./surface.js";

/** @import {Layer} from "../../common/api.js" */
/** @import {Shading} from "../shading.js" */
/** @import {State} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Block, Room} from "./blocks.js" */
/** @import {Spot} from "./surface.js" */

/** In one layer's view, what it reads gets this share of the width. */
const SOURCE_SHARE = 0.13;

export class FlatView {
  element = find("#layers", HTMLElement);
  /** @type {Map<string, LayerView>} */
  views = new Map();

  #wiring;
  #shading;
  /** What the layers were last arranged for. */
  #arranged = "";

  /**
   * @param {Wiring} wiring
   * @param {Shading} shading
   * @param {(layer: Layer) => void} open
   */
  constructor(wiring, shading, open) {
    this.#wiring = wiring;
    this.#shading = shading;
    for (const layers of columnsOf(wiring.layers)) {
      const column = make("div", "column");
      for (const layer of layers) {
        const view = new LayerView(layer, wiring.classes, shading, () => open(layer));
        this.views.set(layer.name, view);
        column.append(view);
      }
      this.element.append(column);
    }
  }

  show() {
    for (const view of this.views.values()) view.show();
  }

  /**
   * Lays the layers out, unless nothing has changed that matters to that. In 3D, only their names
   * and legends remain.
   * @param {State} state
   */
  arrange({ view, hidden, selection }) {
    const large = view === "layer" && selection ? this.#wiring.layer(selection.layer) : null;
    const shown = this.#wiring.layers.filter(({ name }) =>
      large ? name === large.name || large.sources.includes(name) : !hidden.includes(name),
    );
    const names = shown.map(({ name }) => name);
    for (const [name, each] of this.views) {
      each.hidden = !names.includes(name);
      each.classList.toggle("large", name === large?.name);
    }
    const css = getComputedStyle(this.element);
    const isAcross = css.flexDirection === "row";
    const room = {
      width: this.element.clientWidth - 2 * Number.parseFloat(css.paddingLeft),
      height: isAcross ? this.element.clientHeight - 2 * Number.parseFloat(css.paddingTop) : 0,
    };
    const look = lookOf(this.element);
    const key = JSON.stringify([view, names, large?.name, room, look]);
    if (key !== this.#arranged) {
      this.#arranged = key;
      let blocks = new Map();
      if (large) blocks = this.#closeups(large, shown, room, look.rem);
      else if (view === "flat") blocks = this.#overview(shown, room, look.rem);
      for (const [name, each] of this.views) each.arrange(blocks.get(name) ?? null, look);
    }
    if (view === "flat" && isAcross && selection) {
      this.views.get(selection.layer)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  /**
   * @param {DOMRect} origin the box from whose corner positions are measured
   * @returns {Surface}
   */
  surface(origin) {
    /** @type {Spot[]} */
    const spots = [];
    for (const [layer, { block, canvas }] of this.views) {
      if (!block) continue;
      const { left, top } = canvas.getBoundingClientRect();
      for (const part of /** @type {const} */ (["maps", "kernels"])) {
        for (const { index, x, y, rows, columns, cell } of block[part]) {
          const [size, across, down] = [cell, x, y].map((length) => length / devicePixelRatio);
          const corner = [left - origin.left + across, top - origin.top + down];
          const matrix = new DOMMatrix([size, 0, 0, size, ...corner]);
          spots.push({ layer, part, index, rows, columns, matrix });
        }
      }
    }
    return new Surface(spots);
  }

  /**
   * @param {Layer[]} shown
   * @param {Room} room with no height when the layers run down the page
   * @param {number} rem
   */
  #overview(shown, room, rem) {
    const layout = new Layout(this.#wiring, shown, this.#shading, devicePixelRatio, rem);
    if (!room.height) return layout.down(room.width);
    const gap = Number.parseFloat(getComputedStyle(this.element).columnGap);
    return layout.across(room, gap, (layer) => this.#trimOf(layer));
  }

  /**
   * @param {Layer} large
   * @param {Layer[]} shown
   * @param {Room} room
   * @param {number} rem
   * @returns {Map<string, Block>}
   */
  #closeups(large, shown, room, rem) {
    const sources = shown.length - 1;
    const gap = room.height ? Number.parseFloat(getComputedStyle(this.element).columnGap) : 0;
    const blocks = new Map();
    let width = room.width;
    // Sources come first, and the large layer gets the width that they leave.
    for (const layer of shown) {
      const isLarge = layer === large;
      const trim = this.#trimOf(layer);
      const own = room.height
        ? {
            width: isLarge ? width : Math.max(trim.width, (SOURCE_SHARE * room.width) / sources),
            height: room.height - trim.height,
          }
        : { width, height: isLarge ? Math.min(1.3 * width, 620) : Math.min(0.42 * width, 170) };
      const block = closeup(
        layer,
        { width: own.width * devicePixelRatio - 2, height: own.height * devicePixelRatio - 2 },
        {
          rem,
          labelled: this.#wiring.isClasses(layer) && layer.shape[0] <= MOST_LABELLED,
          weights: isLarge && layer.taps ? this.#shading.weights(layer.name)?.shape : undefined,
        },
      );
      blocks.set(layer.name, block);
      if (room.height) width -= Math.max(trim.width, block.width / devicePixelRatio) + gap;
    }
    return blocks;
  }

  /**
   * The width that a layer's heading and legends need, and the height that they take.
   * @param {Layer} layer
   * @returns {Room}
   */
  #trimOf({ name }) {
    const [heading, legends] = [".heading", ".legends"].map((selector) =>
      find(selector, HTMLElement, this.views.get(name)).getBoundingClientRect(),
    );
    return {
      width: Math.max(heading.width, legends.width),
      height: heading.height + legends.height,
    };
  }
}
