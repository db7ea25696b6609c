/** One layer on the page: its name, shape, maps, filters and legends. */

import { contextOf, make } from "../../common/dom.js";
import { Legend } from "../../common/legend.js";
import { _, brief, dimensions, toTenths, twoFigures } from "../../common/text.js";
import { captionOf } from "../captions.js";
import { setFigure } from "../figures.js";
import { Painter } from "./painter.js";

/** @import {Layer} from "../../common/api.js" */
/** @import {Shading} from "../shading.js" */
/** @import {Block} from "./blocks.js" */

/** From this many rem up, a cell has its value written in it. */
const NUMBERED = 1.75;

export class LayerView extends HTMLElement {
  /** @type {Block | null} null while only its name and legend are shown */
  block = null;
  canvas = make("canvas", "");

  #layer;
  #classes;
  #shading;
  #context = contextOf(this.canvas);
  #legend = new Legend("values", setFigure);
  #weightLegend;
  /** @type {{maps: Painter, rem: number, font: string, muted: string} | null} */
  #style = null;
  /** The map whose scale the legend states, when each has its own. */
  #map = 0;

  /**
   * @param {Layer} layer
   * @param {string[]} classes
   * @param {Shading} shading
   * @param {() => void} open
   */
  constructor(layer, classes, shading, open) {
    super();
    this.#layer = layer;
    this.#classes = classes;
    this.#shading = shading;
    this.dataset.layer = layer.name;
    const name = make("button", "", layer.name);
    name.translate = false;
    name.title = _("Show %(name)s large", { name: layer.name });
    name.addEventListener("click", open);
    this.canvas.role = "img";
    this.canvas.ariaLabel = _("The values of %(name)s, as colours", { name: layer.name });
    this.#weightLegend = layer.kind === "conv" ? new Legend("weights") : null;
    const legends = [this.#weightLegend, this.#legend].flatMap((each) => each?.element ?? []);
    const shape = make("span", "shape", dimensions(layer.shape));
    this.append(
      make("div", "heading", make("h2", "name", name), shape),
      make("p", "sentence", captionOf(layer)),
      make("div", "planes", this.canvas),
      make("div", "legends", ...legends),
    );
  }

  /**
   * Sizes the canvas, and paints all that does not change with the input.
   * @param {Block | null} block
   * @param {{rem: number, font: string, text: string, muted: string, line: string}} look
   */
  arrange(block, look) {
    this.block = block;
    const context = this.#context;
    const { width, height } = block ?? { width: 0, height: 0 };
    Object.assign(this.canvas, { width, height });
    this.canvas.style.width = `${width / devicePixelRatio}px`;
    this.canvas.style.height = `${height / devicePixelRatio}px`;
    this.#style = block && { ...look, maps: new Painter(block.maps) };
    this.#style?.maps.outline(context, look.line);
    const weights = this.#shading.weights(this.#layer.name);
    if (weights) this.#weightLegend?.show(this.#shading.signed, weights.limit, _("filters"));
    if (weights && block?.kernels.length) {
      const kernels = new Painter(block.kernels);
      kernels.outline(context, look.line);
      kernels.colour(weights.values, this.#shading.signed, [weights.limit]);
      kernels.paint(context);
    }
    context.textBaseline = "middle";
    if (block?.labels === "classes") this.#nameClasses(block, look);
    this.show();
  }

  /** @param {number} map */
  explain(map) {
    if (map === this.#map) return;
    this.#map = map;
    this.#showLegend(this.#shading.limits(this.#layer));
  }

  show() {
    const values = this.#shading.values(this.#layer.name);
    if (!values || this.hidden) return;
    const limits = this.#shading.limits(this.#layer);
    this.#showLegend(limits);
    if (!this.#style || !this.block) return;
    const { maps, rem } = this.#style;
    maps.colour(values, this.#shading.scale(this.#layer), limits);
    maps.paint(this.#context);
    const { labels, maps: planes } = this.block;
    if (labels === "maps") this.#numberMaps(this.block, limits, this.#style);
    if (labels === "classes" || planes[0].cell >= NUMBERED * rem) {
      this.#writeValues(this.block, values, limits, this.#style);
    }
  }

  /** @param {number[]} limits */
  #showLegend(limits) {
    const shared = this.#weightLegend ? _("maps") : "";
    const title = limits.length > 1 ? _("map %(index)s", { index: this.#map }) : shared;
    this.#legend.element.classList.toggle("varies", limits.length > 1);
    this.#legend.show(this.#shading.scale(this.#layer), limits[this.#map] ?? limits[0], title);
  }

  /**
   * @param {Block} block
   * @param {Float32Array} values
   * @param {number[]} limits
   * @param {{rem: number, font: string}} style
   */
  #writeValues({ maps, labels }, values, limits, { rem, font }) {
    const context = this.#context;
    const scale = this.#shading.scale(this.#layer);
    const classFormat = this.#layer.kind === "softmax" ? toHundredths : toTenths;
    const format = labels === "classes" ? classFormat : brief;
    context.font = `${Math.round(Math.min(0.35 * maps[0].cell, 1.1 * rem))}px ${font}`;
    context.textAlign = "center";
    for (const { index, x, y, rows, columns, cell } of maps) {
      values.subarray(index * rows * columns, (index + 1) * rows * columns).forEach((value, i) => {
        const [across, down] = [(i % columns) + 0.5, Math.floor(i / columns) + 0.5];
        context.fillStyle = scale.textOn(value / (limits[index] ?? limits[0]));
        context.fillText(format(value), x + across * cell, y + down * cell, cell - 3);
      });
    }
  }

  /**
   * @param {Block} block
   * @param {number[]} limits
   * @param {{rem: number, font: string, muted: string}} style
   */
  #numberMaps({ maps }, limits, { rem, font, muted }) {
    if (maps.length === 1) return;
    const context = this.#context;
    context.font = `${0.75 * rem}px ${font}`;
    context.fillStyle = muted;
    context.textAlign = "left";
    const sign = this.#layer.signed ? "±" : "0–";
    for (const { index, x, y, columns, cell } of maps) {
      const width = columns * cell;
      const range = limits.length > 1 && width > 3.5 * rem ? sign + twoFigures(limits[index]) : "";
      context.clearRect(x, y - Math.floor(rem), width, Math.floor(rem) - 1);
      context.fillText(range ? `${index} · ${range}` : String(index), x, y - rem / 2, width);
    }
  }

  /**
   * @param {Block} block
   * @param {{rem: number, font: string, text: string}} look
   */
  #nameClasses({ maps, width, height }, { rem, font, text }) {
    const context = this.#context;
    context.textAlign = "center";
    context.font = `600 ${0.8125 * rem}px ${font}`;
    context.fillStyle = text;
    for (const { index, x, y, cell } of maps) {
      const [left, top] = height > width ? [x * 0.4, y + cell / 2] : [x + cell / 2, y / 2];
      context.fillText(this.#classes[index], left, top, height > width ? x : cell);
    }
  }
}

customElements.define("layer-view", LayerView);

/** @param {number} value */
const toHundredths = (value) => value.toFixed(2);
