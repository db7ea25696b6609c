/** Steps or plays through the outputs in the order in which the window slides. */

import { sizeOf, sum } from "../../common/arrays.ts";
import { find } from "../../common/dom.ts";
import type { Cell } from "../../state/playground-link.ts";
import { watch } from "../../state/store.ts";
import { showPlaying } from "../../state/switches.ts";
import type { Playground } from "./playground.ts";

/** The outputs take about `whole` to cross, within these limits for one step. */
const PACE_MS = { whole: 25_000, least: 60, most: 900 };

const isIn = ({ target }: Event, selector: string) =>
  target instanceof Element && !!target.closest(selector);

export class Transport {
  #button = find("#play", HTMLButtonElement);
  #playground;
  #timer = 0;

  constructor(playground: Playground) {
    const panel = find("#tab-panel", HTMLElement);
    this.#playground = playground;
    watch(
      () => playground.current,
      () => this.#stop(),
    );
    for (const [id, by] of [
      ["#previous", -1],
      ["#next", 1],
    ] as const) {
      find(id, HTMLElement).addEventListener("click", () => {
        this.#stop();
        this.#step(by);
      });
    }
    this.#button.addEventListener("click", () => this.#toggle());
    panel.addEventListener("keydown", (event) => {
      const isOnOutput = isIn(event, ".pick");
      if (isOnOutput && event.key === " ") {
        event.preventDefault();
        this.#toggle();
      } else if (isOnOutput || event.key === "Escape") this.#stop();
    });
    // Or else the button that has the focus would be clicked, and its cell chosen.
    panel.addEventListener("keyup", (event) => {
      if (event.key === " " && isIn(event, ".pick")) event.preventDefault();
    });
    panel.addEventListener("pointerdown", (event) => {
      if (isIn(event, ".pick, .answer, #working")) this.#stop();
    });
    document.addEventListener("visibilitychange", () => this.#stop());
  }

  #stop() {
    clearInterval(this.#timer);
    this.#show(0);
  }

  #toggle() {
    const planes = this.#playground.current.solution?.planes;
    if (this.#timer || !planes?.length) return this.#stop();
    const cells = sum(planes.map(sizeOf));
    const pace = Math.min(PACE_MS.most, Math.max(PACE_MS.least, PACE_MS.whole / cells));
    const isAtEnd = () => !this.#moved(1)?.some(Boolean);
    this.#step(1);
    this.#show(
      setInterval(() => {
        if (isAtEnd()) this.#stop();
        else if (!this.#playground.current.isBusy) this.#step(1);
      }, pace),
    );
  }

  #step(by: number) {
    const cell = this.#moved(by);
    if (cell) this.#playground.current.pick(cell);
  }

  /** The next or the previous cell. The first follows the last. */
  #moved(by: number): Cell | null {
    const planes = this.#playground.current.solution?.planes;
    if (!planes?.length) return null;
    let [plane, row, column] = this.#playground.current.cell;
    let at = row * planes[plane][1] + column + by;
    if (at < 0 || at >= sizeOf(planes[plane])) {
      plane = (plane + by + planes.length) % planes.length;
      at = by > 0 ? 0 : sizeOf(planes[plane]) - 1;
    }
    return [plane, Math.floor(at / planes[plane][1]), at % planes[plane][1]];
  }

  #show(timer: number) {
    this.#timer = timer;
    showPlaying(!!timer);
    find("#announcement", HTMLElement).ariaLive = timer ? "off" : "polite";
  }
}
