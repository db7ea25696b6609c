/** All the layers, laid out for the room and the theme, with a caption for the one in focus. */

import { Scale } from "../common/colours.js";
import { find, make, watchSize } from "../common/dom.js";
import { _ } from "../common/text.js";
import { captionOf } from "./captions.js";
import { LayerView } from "./layer-view.js";
import { columnsOf, Layout } from "./layout.js";

/** @import {Graph, Layer} from "../common/api.js" */
/** @import {Tensor} from "../common/safetensors.js" */

const dark = matchMedia("(prefers-color-scheme: dark)");

export class NetworkView {
  #element = find("#layers", HTMLElement);
  #caption = find("#caption", HTMLElement);
  #graph;
  #weights;
  #colours;
  /** @type {Map<string, LayerView>} */
  #views = new Map();

  /**
   * @param {Graph} graph
   * @param {Map<string, Tensor>} weights those of each convolution
   * @param {{light: number[], dark: number[]}} colours
   */
  constructor(graph, weights, colours) {
    this.#graph = graph;
    this.#weights = weights;
    this.#colours = colours;
    for (const column of columnsOf(graph.layers)) {
      this.#element.append(make("div", "column", ...column.map((layer) => this.#add(layer))));
    }
    this.#describe(graph.layers.find(({ kind }) => kind === "conv") ?? graph.layers[0]);
    // Rearranging inside the observer's own callback would change the size that it watches.
    watchSize(this.#element, () => requestAnimationFrame(() => this.#arrange()));
    dark.addEventListener("change", () => this.#arrange());
    this.#arrange();
  }

  /** @param {Map<string, Tensor>} tensors */
  show(tensors) {
    for (const [name, { values }] of tensors) this.#views.get(name)?.show(values);
  }

  /** @param {Layer} layer */
  #add(layer) {
    const view = new LayerView(layer, this.#graph.classes, this.#weights.get(layer.name));
    view.addEventListener("pointerenter", () => this.#describe(layer));
    view.addEventListener("focus", () => this.#describe(layer));
    this.#views.set(layer.name, view);
    return view;
  }

  /** @param {Layer} layer */
  #describe(layer) {
    for (const [name, view] of this.#views) view.classList.toggle("described", name === layer.name);
    const name = make("b", "", layer.name);
    name.translate = false;
    const cost = layer.parameters ? _("%(count)s parameters", { count: layer.parameters }) : "";
    this.#caption.replaceChildren(
      name,
      make("span", "", captionOf(layer)),
      make("small", "", cost),
    );
  }

  #arrange() {
    const rgb = this.#colours[dark.matches ? "dark" : "light"];
    const scales = {
      signed: new Scale(rgb, true),
      unsigned: new Scale(rgb, false),
      grey: Scale.grey(),
    };
    const layout = new Layout(this.#graph, this.#weights, devicePixelRatio);
    const css = getComputedStyle(this.#element);
    const width = this.#element.clientWidth - 2 * Number.parseFloat(css.paddingLeft);
    const height = this.#element.clientHeight - 2 * Number.parseFloat(css.paddingTop);
    const heading = (/** @type {Layer} */ { name }) =>
      find(".heading", HTMLElement, this.#views.get(name)).getBoundingClientRect().width;
    const blocks =
      css.flexDirection === "row" ? layout.across({ width, height }, heading) : layout.down(width);
    for (const [name, block] of blocks) this.#views.get(name)?.arrange(block, scales);
  }
}
