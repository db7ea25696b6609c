/**
 * Where each map, kernel and vector goes in the overview, worked out from shapes alone.
 * Lengths are in device pixels, so that every value covers a whole number of them.
 */

import { sizeOf } from "../../common/arrays.js";
import { isMaps } from "../wiring.js";
import {
  block,
  classBlock,
  filterGrid,
  MOST_LABELLED,
  placeFilter,
  vectorBlock,
} from "./blocks.js";

/** @import {Layer} from "../../common/api.js" */
/** @import {Shading} from "../shading.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Block, Plane, Room} from "./blocks.js" */

/** @typedef {{layers: Layer[], least: number, heights: number[]}} Column */

/** In CSS pixels. */
const SIZES = { gap: 3, largestCell: 24 };
/** Layers that do not fit at the least zoom are drawn larger, and scroll sideways. */
const ZOOMS = { least: 8, scrolling: 13, most: 48 };

/**
 * The layers in columns, by their longest path from the input. A vector's ReLU shares its column.
 * @param {Layer[]} layers
 * @returns {Layer[][]}
 */
export function columnsOf(layers) {
  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @type {Layer[][]} */
  const columns = [];
  for (const layer of layers) {
    const deepest = Math.max(-1, ...layer.sources.map((name) => depths.get(name) ?? -1));
    const depth = deepest + (layer.kind === "relu" && layer.shape.length === 1 ? 0 : 1);
    depths.set(layer.name, depth);
    columns[depth] = [...(columns[depth] ?? []), layer];
  }
  return columns;
}

export class Layout {
  #wiring;
  #layers;
  #shading;
  #ratio;
  #rem;
  #gap;

  /**
   * @param {Wiring} wiring
   * @param {Layer[]} layers those that are shown
   * @param {Shading} shading holds each convolution's weights
   * @param {number} ratio device pixels per CSS pixel
   * @param {number} rem the size of the page's type
   */
  constructor(wiring, layers, shading, ratio, rem) {
    this.#wiring = wiring;
    this.#layers = layers;
    this.#shading = shading;
    this.#ratio = ratio;
    this.#rem = rem;
    this.#gap = this.#pixels(SIZES.gap);
  }

  /**
   * Layers side by side, as large as fits. The arguments are in CSS pixels.
   * @param {Room} room
   * @param {number} gap between columns
   * @param {(layer: Layer) => Room} trimOf the width and height of a layer's heading and legends
   * @returns {Map<string, Block>}
   */
  across(room, gap, trimOf) {
    const columns = columnsOf(this.#wiring.layers)
      .map((layers) => layers.filter((layer) => this.#layers.includes(layer)))
      .filter((layers) => layers.length)
      .map((layers) => {
        const trims = layers.map(trimOf);
        const least = this.#pixels(Math.ceil(Math.max(...trims.map(({ width }) => width))));
        const heights = trims.map(({ height }) =>
          this.#pixels(room.height / layers.length - height - 1),
        );
        return { layers, least, heights };
      });
    const available = this.#pixels(room.width - gap * (columns.length - 1));
    let best = this.#attempt(columns, ZOOMS.least, 1);
    if (best.width > available) return this.#attempt(columns, ZOOMS.scrolling, 1).blocks;
    for (let zoom = ZOOMS.least + 1; zoom <= ZOOMS.most; zoom++) {
      const attempts = [1.2, 1, 0.8].map((fill) => this.#attempt(columns, zoom, fill));
      const fitting = attempts.filter(({ width }) => width <= available);
      for (const attempt of fitting) if (attempt.score > best.score) best = attempt;
      if (attempts[2].width > 1.3 * available) break;
    }
    return best.blocks;
  }

  /**
   * Its score is highest when all layers are drawn large, and none at the others' expense.
   * @param {Column[]} columns
   * @param {number} zoom decides how many maps stand side by side
   * @param {number} fill the share of the size wanted at that zoom which maps may take
   */
  #attempt(columns, zoom, fill) {
    /** @type {Map<string, Block>} */
    const blocks = new Map();
    let [width, score] = [0, 0];
    for (const { layers, least, heights } of columns) {
      let widest = least;
      layers.forEach((layer, i) => {
        const block = this.#upright(layer, zoom, fill, { width: least, height: heights[i] });
        blocks.set(layer.name, block);
        widest = Math.max(widest, block.width);
        score += Math.log(block.maps[0].cell) * (isMaps(layer) ? 1 : 0.1);
      });
      width += widest;
    }
    return { blocks, width, score };
  }

  /**
   * Layers one below another, each within `width` (CSS pixels).
   * @param {number} width
   * @returns {Map<string, Block>}
   */
  down(width) {
    const room = { width: this.#pixels(width) - 2, height: this.#pixels(Math.min(width / 4, 110)) };
    return new Map(this.#layers.map((layer) => [layer.name, this.#lying(layer, room)]));
  }

  /**
   * @param {Layer} layer
   * @param {number} zoom
   * @param {number} fill
   * @param {Room} room its width is only what the column takes in any case
   */
  #upright(layer, zoom, fill, { width, height }) {
    const count = layer.shape[0];
    if (this.#isLabelled(layer)) {
      const size = Math.max(1.9 * this.#rem, this.#pixels(2.4 * zoom));
      return this.#classes(count, Math.min(size, height / count - this.#gap), true);
    }
    if (!isMaps(layer)) {
      return this.#vector(layer, { width: Math.max(width - 2, this.#pixels(2.4 * zoom)), height });
    }
    const wanted = this.#pixels(zoom * Math.sqrt(this.#largestSide(layer)));
    const columns = Math.min(count, Math.max(1, Math.round((count * wanted) / height)));
    const fitting = (height + this.#gap) / Math.ceil(count / columns) - this.#gap;
    return this.#maps(layer, Math.min(fill * wanted, fitting), columns, true);
  }

  /**
   * @param {Layer} layer
   * @param {Room} room
   */
  #lying(layer, room) {
    const count = layer.shape[0];
    const share = (/** @type {number} */ n) => (room.width + this.#gap) / n - this.#gap;
    if (this.#isLabelled(layer)) {
      return this.#classes(count, Math.min(share(count), this.#pixels(52)), false);
    }
    if (!isMaps(layer)) return this.#vector(layer, room);
    const wanted = this.#pixels(19 * Math.sqrt(this.#largestSide(layer)));
    const rows = Math.max(1, Math.round((count * wanted) / room.width));
    const columns = Math.ceil(count / rows);
    return this.#maps(layer, Math.min(share(columns), 1.3 * wanted), columns, false);
  }

  /**
   * A grid with one map in each `box`, and a convolution's kernels before or above it.
   * @param {Layer} layer
   * @param {number} box
   * @param {number} perRow
   * @param {boolean} kernelsBeside
   * @returns {Block}
   */
  #maps(layer, box, perRow, kernelsBeside) {
    const [count, rows, columns] = layer.shape;
    const side = Math.max(rows, columns);
    // Pooled maps are drawn smaller, though less so than they are, and stay level with their source.
    const slot = Math.max(1, Math.floor(box / this.#largestSide(layer))) * this.#largestSide(layer);
    const shrunk = slot * (side / this.#largestSide(layer)) ** 0.4;
    const cell = Math.max(1, Math.min(Math.round(shrunk / side), Math.floor(slot / side)));
    const filter = this.#filter(layer, slot, kernelsBeside);
    const lead = filter.planes.length ? (kernelsBeside ? 2 : 1) * this.#gap : 0;
    const [mapWidth, mapHeight] = [columns * cell, rows * cell];
    const pitchX = kernelsBeside ? filter.width + lead + mapWidth + this.#gap : box + this.#gap;
    const pitchY = (kernelsBeside ? box : filter.height + 2 * lead + mapHeight) + this.#gap;
    const [maps, kernels] = [/** @type {Plane[]} */ ([]), /** @type {Plane[]} */ ([])];
    for (let index = 0; index < count; index++) {
      const left = (index % perRow) * (pitchX + (kernelsBeside ? lead : 0));
      const top = Math.floor(index / perRow) * pitchY;
      const x = kernelsBeside ? left + filter.width + lead : left + (box - mapWidth) / 2;
      const y = kernelsBeside ? top + (box - mapHeight) / 2 : top + filter.height + lead;
      maps.push({ index, x, y, rows, columns, cell });
      const filterX = left + (kernelsBeside ? 0 : (box - filter.width) / 2);
      const filterY = top + (kernelsBeside ? (box - filter.height) / 2 : 0);
      kernels.push(...placeFilter(filter.planes, index, filterX, filterY));
    }
    return block(maps, kernels);
  }

  /**
   * One filter, no larger across than a map.
   * @param {Layer} layer
   * @param {number} slot
   * @param {boolean} beside
   */
  #filter(layer, slot, beside) {
    const shape = this.#shading.weights(layer.name)?.shape;
    if (!shape) return { planes: [], width: 0, height: 0 };
    const [, count, rows, columns] = shape;
    const perRow = Math.ceil(Math.sqrt(count));
    const lines = Math.ceil(count / perRow);
    const gap = this.#pixels(1);
    const fitting = beside
      ? (slot + gap / 2 - gap * (lines - 1)) / (lines * rows)
      : (slot - gap * (perRow - 1)) / (perRow * columns);
    const cell = Math.max(1, Math.floor(Math.min(fitting, (0.25 * slot) / rows + 1.5 * gap)));
    return filterGrid(shape, { perRow, cell, gap });
  }

  /**
   * @param {Layer} layer
   * @param {Room} room
   */
  #vector({ shape }, room) {
    return vectorBlock(sizeOf(shape), room, this.#pixels(SIZES.largestCell));
  }

  /**
   * @param {number} count
   * @param {number} size
   * @param {boolean} upright
   */
  #classes(count, size, upright) {
    const label = Math.round((upright ? 0.8 : 1.125) * this.#rem);
    return classBlock(count, { size, gap: this.#gap, label }, upright);
  }

  /** @param {Layer} layer */
  #isLabelled(layer) {
    return this.#wiring.isClasses(layer) && layer.shape[0] <= MOST_LABELLED;
  }

  /**
   * The longest side among maps with as many channels: such layers share one grid.
   * @param {Layer} layer
   */
  #largestSide({ shape }) {
    const alike = this.#layers.filter((other) => other.shape[0] === shape[0]);
    return Math.max(...alike.flatMap((other) => other.shape.slice(1)));
  }

  /** @param {number} length in CSS pixels */
  #pixels(length) {
    return Math.round(length * this.#ratio);
  }
}
