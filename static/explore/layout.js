/**
 * Where each map, kernel and vector goes, worked out from shapes alone. Never touches the page.
 * Lengths are in device pixels, so that every value covers a whole number of them.
 */

/** @import {Graph, Layer} from "../common/api.js" */

/**
 * A grid of values, drawn as cells of `cell` pixels from (x, y).
 * @typedef {object} Plane
 * @property {number} index which grid of its tensor it is, counting in storage order
 * @property {number} x
 * @property {number} y
 * @property {number} rows
 * @property {number} columns
 * @property {number} cell
 */

/**
 * One layer's drawing.
 * @typedef {object} Block
 * @property {number} width
 * @property {number} height
 * @property {Plane[]} maps
 * @property {Plane[]} kernels
 * @property {boolean} labelled whether each map is one class's value, with its name beside it
 */

/** @typedef {{width: number, height: number}} Room */

/** In CSS pixels. The first four match network.css. */
const SIZES = { columnGap: 10, narrowest: 50, legends: 116, trim: 72, gap: 3, label: 14 };
const MOST_LABELLED = 20;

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
  #graph;
  #weights;
  #ratio;
  #gap;

  /**
   * @param {Graph} graph
   * @param {Map<string, {shape: number[]}>} weights those of each convolution
   * @param {number} ratio device pixels per CSS pixel
   */
  constructor(graph, weights, ratio) {
    this.#graph = graph;
    this.#weights = weights;
    this.#ratio = ratio;
    this.#gap = this.#pixels(SIZES.gap);
  }

  /**
   * Layers side by side, as large as fits in `room` (CSS pixels).
   * @param {Room} room
   * @param {(layer: Layer) => number} headingWidth
   * @returns {Map<string, Block>}
   */
  across(room, headingWidth) {
    const columns = columnsOf(this.#graph.layers).map((layers) => {
      const least = Math.max(SIZES.narrowest, ...layers.map(headingWidth));
      return { layers, least: this.#pixels(Math.ceil(least)) };
    });
    const available = this.#pixels(room.width - SIZES.columnGap * (columns.length - 1));
    let best = this.#attempt(columns, room.height, 8, 1);
    for (let zoom = 9; zoom <= 48; zoom++) {
      for (const fill of [1.2, 1, 0.8]) {
        const attempt = this.#attempt(columns, room.height, zoom, fill);
        if (attempt.width <= available && attempt.score > best.score) best = attempt;
      }
    }
    return best.blocks;
  }

  /**
   * Its score is highest when all layers are drawn large, and none at the others' expense.
   * @param {{layers: Layer[], least: number}[]} columns
   * @param {number} roomHeight
   * @param {number} zoom decides how many maps stand side by side
   * @param {number} fill the share of the size wanted at that zoom which maps may take
   */
  #attempt(columns, roomHeight, zoom, fill) {
    /** @type {Map<string, Block>} */
    const blocks = new Map();
    let [width, score] = [0, 0];
    for (const { layers, least } of columns) {
      const height = this.#pixels(roomHeight / layers.length - SIZES.trim);
      let widest = least;
      for (const layer of layers) {
        const block = this.#upright(layer, zoom, fill, height);
        blocks.set(layer.name, block);
        const legends = block.kernels.length ? this.#pixels(SIZES.legends) : 0;
        widest = Math.max(widest, block.width, legends);
        score += Math.log(block.maps[0].cell) * (layer.shape.length === 3 ? 1 : 0.1);
      }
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
    return new Map(this.#graph.layers.map((layer) => [layer.name, this.#lying(layer, room)]));
  }

  /**
   * @param {Layer} layer
   * @param {number} zoom
   * @param {number} fill
   * @param {number} height
   */
  #upright(layer, zoom, fill, height) {
    const count = layer.shape[0];
    if (this.#isLabelled(layer)) {
      const cell = Math.min(this.#pixels(Math.max(36, 2.2 * zoom)), height / count - this.#gap);
      return this.#classes(count, cell, true);
    }
    if (layer.shape.length !== 3) {
      return this.#vector(layer, { width: this.#pixels(Math.max(48, 2.4 * zoom)), height });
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
    if (layer.shape.length !== 3) return this.#vector(layer, room);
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
      for (const plane of filter.planes) {
        kernels.push({
          ...plane,
          index: index * filter.planes.length + plane.index,
          x: Math.floor(left + (kernelsBeside ? 0 : (box - filter.width) / 2)) + plane.x,
          y: Math.floor(top + (kernelsBeside ? (box - filter.height) / 2 : 0)) + plane.y,
        });
      }
    }
    return block(maps, kernels, false);
  }

  /**
   * One filter: a kernel for each input channel, in a small grid no larger across than a map.
   * @param {Layer} layer
   * @param {number} slot
   * @param {boolean} beside
   */
  #filter(layer, slot, beside) {
    const shape = this.#weights.get(layer.name)?.shape;
    if (!shape) return { planes: [], width: 0, height: 0 };
    const [, count, rows, columns] = shape;
    const perRow = Math.ceil(Math.sqrt(count));
    const lines = Math.ceil(count / perRow);
    const gap = this.#pixels(1);
    const fitting = beside
      ? (slot + gap / 2 - gap * (lines - 1)) / (lines * rows)
      : (slot - gap * (perRow - 1)) / (perRow * columns);
    const cell = Math.max(1, Math.floor(Math.min(fitting, (0.25 * slot) / rows + 1.5 * gap)));
    const [pitchX, pitchY] = [columns * cell + gap, rows * cell + gap];
    const planes = Array.from({ length: count }, (_value, index) => {
      const [x, y] = [(index % perRow) * pitchX, Math.floor(index / perRow) * pitchY];
      return { index, x, y, rows, columns, cell };
    });
    return { planes, width: perRow * pitchX - gap, height: lines * pitchY - gap };
  }

  /**
   * A list wrapped into the rows that give the largest cells; full rows are preferred.
   * @param {Layer} layer
   * @param {Room} room
   * @returns {Block}
   */
  #vector(layer, room) {
    const count = layer.shape.reduce((product, size) => product * size, 1);
    let best = { score: -1, columns: 1, cell: 1 };
    for (let columns = 1; columns <= Math.min(count, room.width); columns++) {
      const rows = Math.ceil(count / columns);
      const cell = Math.min(room.width / columns, room.height / rows, this.#pixels(24));
      const score = cell * (count % columns ? 0.7 : 1);
      if (score >= best.score) best = { score, columns, cell: Math.max(1, Math.floor(cell)) };
    }
    const { columns, cell } = best;
    const rows = Math.ceil(count / columns);
    return block([{ index: 0, x: 0, y: 0, rows, columns, cell }], [], false);
  }

  /**
   * One large cell per class, with room for its name before or above it.
   * @param {number} count
   * @param {number} size
   * @param {boolean} upright
   * @returns {Block}
   */
  #classes(count, size, upright) {
    const cell = Math.floor(size);
    const label = this.#pixels(SIZES.label + (upright ? 0 : 4));
    const maps = Array.from({ length: count }, (_value, index) => {
      const along = index * (cell + this.#gap);
      const [x, y] = upright ? [label, along] : [along, label];
      return { index, x, y, rows: 1, columns: 1, cell };
    });
    return block(maps, [], true);
  }

  /** @param {Layer} layer */
  #isLabelled({ shape }) {
    const count = this.#graph.classes.length;
    return shape.length === 1 && shape[0] === count && count <= MOST_LABELLED;
  }

  /**
   * The longest side among maps with as many channels: such layers share one grid.
   * @param {Layer} layer
   */
  #largestSide({ shape }) {
    const alike = this.#graph.layers.filter((other) => other.shape[0] === shape[0]);
    return Math.max(...alike.flatMap((other) => other.shape.slice(1)));
  }

  /** @param {number} length in CSS pixels */
  #pixels(length) {
    return Math.round(length * this.#ratio);
  }
}

/**
 * Snaps planes to whole pixels, and leaves one all round for their outlines.
 * @param {Plane[]} maps
 * @param {Plane[]} kernels
 * @param {boolean} labelled
 * @returns {Block}
 */
function block(maps, kernels, labelled) {
  const planes = [...maps, ...kernels];
  const left = labelled ? 0 : Math.floor(planes.reduce((x, p) => Math.min(x, p.x), Infinity));
  const top = labelled ? 0 : Math.floor(planes.reduce((y, p) => Math.min(y, p.y), Infinity));
  let [width, height] = [0, 0];
  for (const plane of planes) {
    plane.x = Math.floor(plane.x) - left + 1;
    plane.y = Math.floor(plane.y) - top + 1;
    width = Math.max(width, plane.x + plane.columns * plane.cell + 1);
    height = Math.max(height, plane.y + plane.rows * plane.cell + 1);
  }
  return { width, height, maps, kernels, labelled };
}
