/** One network's answer to the moved drawing, its map over all shifts, and some of its layers. */

import { limitOf } from "../../../common/colours.ts";
import { breakable, find, make, setText } from "../../../common/dom.ts";
import { signedScale } from "../../../common/palette.ts";
import type { Progress } from "../../../common/tasks.ts";
import { _, percent, wholeShare } from "../../../common/text.ts";
import { tile } from "../../../components/tiles.ts";
import type { LayerMove, Moved } from "../../../engine/api.d.ts";
import type { Engine, Graph, Layer } from "../../../engine/engine.ts";
import type { Transform } from "./handle.ts";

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

  constructor(
    element: Element,
    engine: Engine,
    graph: Graph,
    shiftTo: (shift: { dx: number; dy: number }) => void,
  ) {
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

  ask(input: object): Promise<Moved> {
    return this.#engine.moved(input, { layers: this.#names.join() });
  }

  show(
    { before, prediction: { label, index, probabilities }, layers }: Moved,
    target: number | null,
  ) {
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

  mark({ dx, dy }: Transform) {
    this.#map.querySelector(".here")?.classList.remove("here");
    this.#cells[(dy + REACH) * SIDE + dx + REACH].classList.add("here");
  }

  /** @param isBlank whether no other map will follow */
  spoilMap(isBlank: boolean) {
    for (const cell of isBlank ? this.#cells : []) {
      cell.style.removeProperty("--share");
      cell.title = cell.textContent = "";
    }
    this.#map.ariaBusy = "true";
    setText(this.#summary, "");
  }

  async map(input: object, target: number, progress: Progress) {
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

/** The first and the last pool, each with the layer before it; the first ReLU in any case. */
function telling(layers: Layer[]) {
  const relus = layers.filter(({ cellwise, signed }) => cellwise && !signed);
  const pools = layers.filter(({ mode }) => mode);
  const ends = pools.length ? [pools[0], pools[pools.length - 1]] : relus;
  const names = [
    relus[0].name,
    ...ends.flatMap((one) => [one.name, ...(pools.length ? one.sources : [])]),
  ];
  return layers.filter(({ name }) => names.includes(name));
}

/** @param peak its layer's typical one, which keeps a blank pad's maps faint */
function rowOf(
  { name, change, mismatch, before, after }: LayerMove & { before: any[]; after: any[] },
  peak = 0,
) {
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
