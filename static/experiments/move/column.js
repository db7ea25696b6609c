/** One network's answer to the moved drawing, its map over all shifts, and some of its layers. */

import { limitOf } from "../../common/colours.js";
import { breakable, find, make, setText } from "../../common/dom.js";
import { signedScale } from "../../common/palette.js";
import { _, percent, wholeShare } from "../../common/text.js";
import { tile } from "../../common/tiles.js";

/** @import {Engine, Graph, Layer} from "../../engine/engine.js" */
/** @import {Progress} from "../../common/http.js" */
/** @import {LayerMove, Moved} from "../../engine/api.js" */
/** @import {Transform} from "./handle.js" */

const REACH = 7;
const SIDE = 2 * REACH + 1;
const TILE = 42;

export class Column {
  #element;
  #engine;
  #classes;
  #names;
  #peaks;
  #cells;
  #map;
  #summary;
  #answers;

  /**
   * @param {Element} element
   * @param {Engine} engine
   * @param {Graph} graph
   * @param {(shift: {dx: number, dy: number}) => void} shiftTo
   */
  constructor(element, engine, graph, shiftTo) {
    this.#element = element;
    this.#engine = engine;
    this.#classes = graph.classes;
    this.#names = [graph.layers[0], ...telling(graph.layers)].map(({ name }) => name);
    this.#peaks = new Map(graph.layers.map((layer) => [layer.name, layer.typical_peak]));
    this.#map = find(".shift-map", HTMLElement, element);
    this.#map.style.setProperty("--trained", this.#map.dataset.trained ?? "0");
    this.#summary = find(".summary", HTMLElement, element);
    const glance = find(`[data-glance="${element.getAttribute("data-model")}"]`, HTMLElement);
    this.#answers = [element, glance].map((place) => find(".answer", HTMLElement, place));
    this.#cells = Array.from({ length: SIDE * SIDE }, (_value, i) => {
      const cell = make("span", "");
      const shift = { dx: (i % SIDE) - REACH, dy: Math.floor(i / SIDE) - REACH };
      cell.addEventListener("click", () => shiftTo(shift));
      return cell;
    });
    this.#map.append(...this.#cells);
  }

  /**
   * @param {object} input
   * @returns {Promise<Moved>}
   */
  ask(input) {
    return this.#engine.moved(input, { layers: this.#names.join() });
  }

  /**
   * @param {Moved} moved
   * @param {number | null} target
   */
  show({ before, prediction: { label, index, probabilities }, layers }, target) {
    const sure = probabilities ? percent(Math.max(...probabilities)) : _("No ink");
    for (const answer of this.#answers) {
      answer.classList.toggle("wrong", !before.blank && index !== target);
      setText(find("b", HTMLElement, answer), label ?? "–");
      setText(find("span", HTMLElement, answer), sure);
    }
    // With no ink, the maps hold only the biases, and nothing has moved.
    const unmoved = before.blank ? { change: null, mismatch: null } : {};
    find("tbody", HTMLElement, this.#element).replaceChildren(
      ...layers.slice(1).map((move) => rowOf({ ...move, ...unmoved }, this.#peaks.get(move.name))),
    );
  }

  /** @param {Transform} transform */
  mark({ dx, dy }) {
    this.#map.querySelector(".here")?.classList.remove("here");
    this.#cells[(dy + REACH) * SIDE + dx + REACH].classList.add("here");
  }

  /** @param {boolean} isBlank whether no other map will follow */
  spoilMap(isBlank) {
    for (const cell of isBlank ? this.#cells : []) {
      cell.style.removeProperty("--share");
      cell.title = cell.textContent = "";
    }
    this.#map.ariaBusy = "true";
    setText(this.#summary, "");
  }

  /**
   * @param {object} input
   * @param {number} target
   * @param {Progress} progress
   */
  async map(input, target, progress) {
    const reply = await this.#engine.shifts(input, { target, reach: REACH }, progress);
    const [shares, indices] = [reply.probabilities.flat(), reply.indices.flat()];
    const label = this.#classes[target];
    this.#cells.forEach((cell, i) => {
      cell.style.setProperty("--share", `${(100 * shares[i]).toFixed(1)}%`);
      cell.title = `${label}: ${percent(shares[i])}`;
      setText(cell, indices[i] === target ? "" : this.#classes[indices[i]]);
    });
    const count = indices.filter((index) => index === target).length;
    const words = _("Reads %(label)s at %(count)s of %(all)s shifts", {
      label,
      count,
      all: SIDE * SIDE,
    });
    setText(this.#summary, words);
    this.#map.ariaBusy = "false";
  }
}

/**
 * The first and the last pool, each with the layer before it; the first ReLU in any case.
 * @param {Layer[]} layers
 */
function telling(layers) {
  const relus = layers.filter(({ cellwise, signed }) => cellwise && !signed);
  const pools = layers.filter(({ mode }) => mode);
  const ends = pools.length ? [pools[0], pools[pools.length - 1]] : relus;
  const names = [
    relus[0].name,
    ...ends.flatMap((one) => [one.name, ...(pools.length ? one.sources : [])]),
  ];
  return layers.filter(({ name }) => names.includes(name));
}

/**
 * @param {LayerMove & {before: any[], after: any[]}} move
 * @param {number} [peak] its layer's typical one, which keeps a blank pad's maps faint
 */
function rowOf({ name, change, mismatch, before, after }, peak = 0) {
  const columns = before[0].length ?? Math.ceil(Math.sqrt(before.length));
  const shade = { scale: signedScale(), limit: limitOf([before, after].flat(2), peak / 2) };
  const tiles = [before, after].map((values) => tile(values.flat(), columns, shade, TILE));
  const heading = make("th", "", ...breakable(name));
  Object.assign(heading, { scope: "row", translate: false });
  const figures = [change, mismatch].map((value) =>
    make(
      "td",
      value !== null && value < 1e-4 ? "exact" : "",
      value === null ? "–" : wholeShare(value),
    ),
  );
  return make("tr", "", heading, ...tiles.map((one) => make("td", "", one)), ...figures);
}
