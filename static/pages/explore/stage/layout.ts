/**
 * Where each map, kernel and vector goes in the overview, worked out from shapes alone.
 * Lengths are in device pixels.
 */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { isMaps } from "../../../engine/reads.ts";
import { displayIs } from "../../../state/switches.ts";
import type { Lane } from "../columns.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import { kernelsOf } from "../weights.ts";
import type { Wiring } from "../wiring.ts";
import {
  type Block,
  block,
  classBlock,
  filterGrid,
  isLabelled,
  type Plane,
  placeFilter,
  type Room,
  roomForNames,
  vectorBlock,
} from "./blocks.ts";

type Column = { layers: VisibleLayer[]; least: number; heights: number[] };

/** In CSS pixels. */
const SIZES = { gap: 5, gapLying: 3, largestCell: 18, leastDot: 5, briefList: 25 };
/**
 * Layers that do not fit at the least zoom scroll sideways, and are then larger, unless they are
 * blocks. Slides do not scroll, so there they get smaller.
 */
const ZOOMS = { onSlides: 4, least: 8, blocks: 10, scrolling: 13, most: 48 };
/** Down the page, a map's side is at least this times the root of its cells along that side. */
const LEAST_LYING = 9;
/** Large maps, and the few of a large layer, may shrink to this many pixels a value to fit a column. */
const LEAST_THUMBNAIL = 0.75;
const LARGE = 48;
const TINY = 16;
const MOST_COLOURS = 64;

export class Layout {
  #wiring;
  #columns;
  #ratio;
  #rem;
  #gap;
  #isShort = false;

  /**
   * @param ratio device pixels per CSS pixel
   * @param rem the size of the page's type
   */
  constructor(wiring: Wiring, columns: VisibleLayer[][], ratio: number, rem: number) {
    this.#wiring = wiring;
    this.#columns = columns.map((column) => column.map(asDrawn));
    this.#ratio = ratio;
    this.#rem = rem;
    this.#gap = this.#pixels(SIZES.gap);
  }

  /**
   * Layers side by side, as large as fits. The arguments are in CSS pixels.
   * @param gap between columns
   * @param labelsOf the width and height of a layer's heading and legends
   */
  across(
    room: Room,
    gap: number,
    lanes: Map<string, Lane>,
    labelsOf: (layer: VisibleLayer, column: number) => Room,
  ): { blocks: Map<string, Block>; fits: boolean } {
    const columns = this.#columns.map((layers, at) => {
      const labels = layers.map((layer) => labelsOf(layer, at));
      const least = this.#pixels(Math.ceil(Math.max(...labels.map(({ width }) => width))));
      const heights = labels.map(({ height }, i) => {
        const share = lanes.get(layers[i].name)?.height ?? 1 / layers.length;
        return this.#pixels(room.height * share - height - 3);
      });
      return { layers, least, heights };
    });
    const available = this.#pixels(room.width - gap * (columns.length - 1));
    const hasBlocks = this.#columns.flat().some(({ group }) => group.length);
    const least = displayIs("slide") ? ZOOMS.onSlides : ZOOMS.least;
    let best = this.#attempt(columns, least, 1);
    const scrolling = hasBlocks ? ZOOMS.blocks : ZOOMS.scrolling;
    if (best.width > available) return { ...this.#attempt(columns, scrolling, 1), fits: false };
    for (let zoom = least + 1; zoom <= ZOOMS.most; zoom++) {
      const attempts = [1.2, 1, 0.8].map((fill) => this.#attempt(columns, zoom, fill));
      const fitting = attempts.filter(({ width }) => width <= available);
      for (const attempt of fitting) if (attempt.score > best.score) best = attempt;
      if (attempts[2].width > 1.3 * available) break;
    }
    return { ...best, fits: true };
  }

  /**
   * Its score is highest when all layers are drawn large, and none at the others' expense.
   * @param zoom decides how many maps stand side by side
   * @param fill the share of the size wanted at that zoom which maps may take
   */
  #attempt(columns: Column[], zoom: number, fill: number) {
    const blocks: Map<string, Block> = new Map();
    let width = 0;
    let score = 0;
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
   * @param isShort whether all should fit on a phone's screen. Maps then have no kernels, and the
   *   lists after them are low, and lie two in a row.
   */
  down(width: number, isShort: boolean): Map<string, Block> {
    this.#gap = this.#pixels(SIZES.gapLying);
    this.#isShort = isShort;
    const layers = this.#columns.flat();
    const room = { width: this.#pixels(width) - 2, height: this.#pixels(Math.min(width / 4, 110)) };
    const short = {
      width: room.width / Math.min(2, layers.filter((one) => !isMaps(one)).length) - 2 * this.#gap,
      height: this.#pixels(SIZES.briefList * (width / 360)),
    };
    const roomFor = (layer: VisibleLayer) =>
      isShort && !isMaps(layer) && layers.some(isMaps) ? short : room;
    return new Map(layers.map((layer) => [layer.name, this.#lying(layer, roomFor(layer))]));
  }

  /** @param room its width is only what the column takes in any case */
  #upright(layer: VisibleLayer, zoom: number, fill: number, { width, height }: Room) {
    const count = layer.shape[0];
    if (isLabelled(this.#wiring, layer)) {
      const size = Math.max(1.9 * this.#rem, this.#pixels(2.4 * zoom));
      return this.#classes(count, Math.min(size, height / count - this.#gap), true);
    }
    if (!isMaps(layer)) {
      return this.#vector(layer, { width: Math.max(width - 2, this.#pixels(2.4 * zoom)), height });
    }
    const side = this.#largestSide(layer);
    const wanted = this.#pixels(zoom * Math.sqrt(side));
    const least = count < layer.full[0] || side > LARGE ? LEAST_THUMBNAIL * side : side;
    // Small maps get two pixels a value if they want them, even at the cost of another column.
    const isTiny = side <= TINY && wanted >= 2 * side && count === layer.full[0];
    const pitch = (isTiny ? 2 : 1) * least + this.#gap;
    const fewest = Math.ceil(count / Math.max(1, Math.floor((height + this.#gap) / pitch)));
    // Of a layer that is shown in part, more width would show nothing more.
    const spread = count < layer.full[0] ? 1 : Math.round((count * wanted) / height);
    const columns = Math.min(count, Math.max(fewest, spread));
    const fitting = (height + this.#gap) / Math.ceil(count / columns) - this.#gap;
    const box = Math.max(least, Math.min(fill * wanted, fitting));
    return this.#withAllColours(layer, this.#maps(layer, box, columns, true), true);
  }

  #lying(layer: VisibleLayer, room: Room) {
    const count = layer.shape[0];
    const share = (n: number) => (room.width + this.#gap) / n - this.#gap;
    if (isLabelled(this.#wiring, layer)) {
      if (roomForNames(this.#wiring)) return this.#classes(count, 1.9 * this.#rem, true);
      return this.#classes(count, Math.min(share(count), this.#pixels(52)), false);
    }
    if (!isMaps(layer)) return this.#vector(layer, room);
    if (!layer.whole.sources.length && count === 1)
      return this.#maps(layer, this.#pixels(layer.isPhoto ? 112 : 70), 1, false);
    const root = Math.sqrt(this.#largestSide(layer));
    const wanted = this.#pixels(Math.min(19 * root, count > 6 ? 84 : 108));
    // Short layers let a phone show several of them below the pad.
    const least = this.#pixels(Math.min(LEAST_LYING * root, 84));
    const rows = Math.ceil((count * least) / room.width);
    const columns = Math.ceil(count / rows);
    const maps = this.#maps(layer, Math.min(share(columns), 1.3 * wanted), columns, false);
    return this.#withAllColours(layer, maps, false);
  }

  /**
   * Filters in colour are worth seeing all, also where only some of their maps have room.
   * @param beside whether they go before the maps, or else above them
   */
  #withAllColours(layer: VisibleLayer, own: Block, beside: boolean): Block {
    if (!this.#showsAllColours(layer)) return own;
    const [all, , rows, columns] = layer.weight_shape ?? [];
    const count = Math.min(all, MOST_COLOURS);
    const gap = this.#pixels(2);
    const length = beside ? own.height : own.width;
    const side = beside ? rows : columns;
    const run = Math.min(count, beside ? 16 : 11);
    const cell = Math.max(1, Math.floor(((length + gap) / run - gap) / side));
    const perRow = beside ? Math.ceil(count / run) : run;
    const { planes, ...grid } = filterGrid([1, count, rows, columns], { perRow, cell, gap });
    const lead = 3 * this.#gap;
    for (const plane of planes) {
      plane.x += beside ? -grid.width - lead : (own.width - grid.width) / 2;
      plane.y += beside ? (own.height - grid.height) / 2 : -grid.height - lead;
    }
    return { ...block(own.maps, planes), colours: true, filters: upTo(count) };
  }

  #showsAllColours(layer: VisibleLayer) {
    const isPart = layer.shape[0] < layer.full[0];
    return isPart && !!kernelsOf(layer, "overview") && !!layer.reads_colours;
  }

  /** A grid with one map in each `box`, and a convolution's kernels before or above it. */
  #maps(layer: VisibleLayer, box: number, perRow: number, kernelsBeside: boolean): Block {
    const [count, rows, columns] = layer.shape;
    const side = Math.max(rows, columns);
    const largest = this.#largestSide(layer);
    // Pooled maps are drawn smaller, though less so than they are, and stay level with their source.
    const slot = largest * snapped(box / largest);
    const shrunk = slot * (side / largest) ** (count < layer.full[0] ? 0 : 0.45);
    const cell = snapped(Math.floor(shrunk) / side);
    const filter = this.#filter(layer, slot, kernelsBeside);
    const lead = filter.planes.length ? (kernelsBeside ? 2 : 1) * this.#gap : 0;
    const mapWidth = columns * cell;
    const mapHeight = rows * cell;
    const pitchX = kernelsBeside ? filter.width + lead + mapWidth + this.#gap : box + this.#gap;
    const pitchY = (kernelsBeside ? box : filter.height + 2 * lead + mapHeight) + this.#gap;
    const maps: Plane[] = [];
    const kernels: Plane[] = [];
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
    return { ...block(maps, kernels), colours: !!layer.reads_colours };
  }

  /** One filter, no larger across than a map. */
  #filter(layer: VisibleLayer, slot: number, beside: boolean) {
    const weights = !this.#isShort && kernelsOf(layer, "overview");
    if (!weights || this.#showsAllColours(layer)) return { planes: [], width: 0, height: 0 };
    const shape = layer.reads_colours ? weights.with(1, 1) : weights;
    const [, count, rows, columns] = shape;
    const perRow = Math.ceil(Math.sqrt(count));
    const lines = Math.ceil(count / perRow);
    const gap = this.#pixels(1);
    const fitting = beside
      ? (slot + gap / 2 - gap * (lines - 1)) / (lines * rows)
      : (slot - gap * (perRow - 1)) / (perRow * columns);
    const most = (0.25 * slot) / Math.max(rows, columns) + 1.5 * gap;
    const cell = Math.max(1, Math.floor(Math.min(fitting, most)));
    return filterGrid(shape, { perRow, cell, gap });
  }

  #vector({ shape }: VisibleLayer, room: Room) {
    const list = vectorBlock(sizeOf(shape), room, this.#pixels(SIZES.largestCell));
    return { ...list, dots: sizeOf(shape) > 1 && list.maps[0].cell >= SIZES.leastDot };
  }

  #classes(count: number, size: number, upright: boolean) {
    const label = Math.round((upright ? roomForNames(this.#wiring) || 0.8 : 1.125) * this.#rem);
    return classBlock(count, { size, gap: this.#gap, label }, upright);
  }

  /** The longest side among maps with as many channels: such layers share one grid. */
  #largestSide({ shape }: VisibleLayer) {
    // Many small maps then fit in one row.
    if (this.#isShort && shape[0] > 8) return Math.max(...shape.slice(1));
    const alike = this.#columns
      .flat()
      .filter((other) => isMaps(other) && other.shape[0] === shape[0]);
    return Math.max(...alike.flatMap((other) => other.shape.slice(1)));
  }

  /** @param length in CSS pixels */
  #pixels(length: number) {
    return Math.round(length * this.#ratio);
  }
}

/** The side of a cell. Small cells would look uneven unless each had a whole number of pixels. */
const snapped = (side: number) => (side >= 1 && side < 1.5 ? 1 : side);

const asDrawn = (layer: VisibleLayer) =>
  layer.isPhoto ? { ...layer, shape: layer.shape.with(0, 1), full: layer.full.with(0, 1) } : layer;
