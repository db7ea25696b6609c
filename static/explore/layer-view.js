/** One layer on the page: its name, shape, maps, filters and legends. */

import { limitOf } from "../common/colours.js";
import { contextOf, make } from "../common/dom.js";
import { _, dimensions, toTenths, twoFigures } from "../common/text.js";
import { captionOf } from "./captions.js";
import { setFigure } from "./figures.js";
import { Painter } from "./painter.js";

/** @import {Layer} from "../common/api.js" */
/** @import {Scale} from "../common/colours.js" */
/** @import {Tensor} from "../common/safetensors.js" */
/** @import {Block} from "./layout.js" */

/** @typedef {{signed: Scale, unsigned: Scale, grey: Scale}} Scales */

export class LayerView extends HTMLElement {
  /** @type {Block | null} */
  block = null;

  #layer;
  #classes;
  #weight;
  #context = contextOf(make("canvas", ""));
  #legend;
  #weightLegend;
  /** @type {{maps: Painter, scale: Scale} | null} */
  #style = null;
  /** @type {Float32Array | null} */
  #values = null;

  /**
   * @param {Layer} layer
   * @param {string[]} classes
   * @param {Tensor} [weight] a convolution's filters
   */
  constructor(layer, classes, weight) {
    super();
    this.#layer = layer;
    this.#classes = classes;
    this.#weight = weight;
    this.dataset.layer = layer.name;
    this.tabIndex = 0;
    this.role = "group";
    this.ariaLabel = layer.name;
    const name = make("h2", "name", layer.name);
    name.translate = false;
    const { canvas } = this.#context;
    canvas.role = "img";
    canvas.ariaLabel = _("The values of %(name)s, as colours", { name: layer.name });
    this.#legend = new Legend("values", weight ? _("maps") : "");
    this.#weightLegend = weight && new Legend("weights", _("filters"));
    const legends = [this.#weightLegend, this.#legend].flatMap((each) => each?.element ?? []);
    this.append(
      make("div", "heading", name, make("span", "shape", dimensions(layer.shape))),
      make("p", "sentence", captionOf(layer)),
      make("div", "stage", canvas),
      make("div", "legends", ...legends),
    );
  }

  /**
   * Sizes the canvas, and paints all that does not change with the input.
   * @param {Block} block
   * @param {Scales} scales
   */
  arrange(block, scales) {
    this.block = block;
    const context = this.#context;
    const { canvas } = context;
    const { width, height } = block;
    Object.assign(canvas, { width, height });
    canvas.style.width = `${width / devicePixelRatio}px`;
    canvas.style.height = `${height / devicePixelRatio}px`;
    const css = getComputedStyle(this);
    const line = css.getPropertyValue("--line");
    const { kind, signed } = this.#layer;
    const scale = kind === "input" ? scales.grey : signed ? scales.signed : scales.unsigned;
    this.#style = { maps: new Painter(block.maps), scale };
    this.#style.maps.outline(context, line);
    if (this.#weight) {
      const kernels = new Painter(block.kernels);
      const limit = limitOf(this.#weight.values);
      kernels.outline(context, line);
      kernels.paint(context, this.#weight.values, scales.signed, limit);
      this.#weightLegend?.show(scales.signed, limit);
    }
    if (block.labelled) this.#nameClasses(block, css);
    if (this.#values) this.show(this.#values);
  }

  /** @param {Float32Array} values */
  show(values) {
    this.#values = values;
    if (!this.#style || !this.block) return;
    const { maps, scale } = this.#style;
    const { kind, typical_peak: typical } = this.#layer;
    const limit = limitOf(values, kind === "input" || kind === "softmax" ? 1 : typical);
    const context = this.#context;
    maps.paint(context, values, scale, limit);
    this.#legend.show(scale, limit);
    if (!this.block.labelled) return;
    for (const { index, x, y, cell } of this.block.maps) {
      const value = values[index];
      const text = kind === "softmax" ? value.toFixed(2) : toTenths(value);
      context.fillStyle = scale.textOn(value / limit);
      context.fillText(text, x + cell / 2, y + cell / 2, cell - 4);
    }
  }

  /**
   * @param {Block} block
   * @param {CSSStyleDeclaration} css
   */
  #nameClasses({ maps, width, height }, css) {
    const context = this.#context;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.font = `600 ${13 * devicePixelRatio}px ${css.fontFamily}`;
    context.fillStyle = css.color;
    for (const { index, x, y, cell } of maps) {
      const [left, top] = height > width ? [x * 0.4, y + cell / 2] : [x + cell / 2, y / 2];
      context.fillText(this.#classes[index], left, top, height > width ? x : cell);
    }
    context.font = `${Math.round(0.33 * maps[0].cell)}px ${css.fontFamily}`; // For the values.
  }
}

customElements.define("layer-view", LayerView);

class Legend {
  #ramp = make("i", "");
  #low = make("span", "low");
  #high = make("span", "high");
  /** @type {Scale | null} */
  #scale = null;

  /**
   * @param {string} className
   * @param {string} title
   */
  constructor(className, title) {
    const parts = [make("span", "title", title), this.#ramp, this.#low, this.#high];
    this.element = make("div", `legend ${className}`, ...parts);
  }

  /**
   * @param {Scale} scale
   * @param {number} limit
   */
  show(scale, limit) {
    if (scale !== this.#scale) this.#ramp.style.backgroundImage = scale.gradient();
    this.#scale = scale;
    setFigure(this.#low, twoFigures(scale.signed ? -limit : 0));
    setFigure(this.#high, twoFigures(limit));
  }
}
