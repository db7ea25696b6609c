/** The names of the stages, layers and classes, as text over the 3D view. */

import { html, render, type TemplateResult } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { dimensions } from "../../../common/text.ts";
import { isLabelled, roomForNames } from "../stage/blocks.ts";
import { stagesOf } from "../stages.ts";
import { sideOf } from "./mesh.ts";
import {
  boxAround,
  cornersOf,
  type Frame,
  NEAR,
  type Point,
  type Projection,
} from "./projection.ts";
import type { Scene } from "./traces.ts";

/** It stands beside its points as they lie on the screen, in the direction `side`: across, and down. */
type Label = { content: TemplateResult; layer: string; points: Point[]; side: number[] };

const MARGIN = 6;
/** By the axis along which the layers run. */
const SIDES = [
  { title: [0, -1], name: [0, 1], class: [1, 0] },
  { title: [-1, 0], name: [1, 0], class: [0, 1] },
];

export class Labels {
  #labels: (Label & { element: HTMLElement; size: number[] })[];
  #host;

  constructor(host: HTMLElement, scene: Scene, hasShapes: boolean) {
    this.#host = host;
    const labels = labelsOf(scene, hasShapes);
    render(
      labels.map(({ content }) => content),
      host,
    );
    this.#labels = labels.map((label, i) => {
      const element = host.children[i] as HTMLElement;
      return { ...label, element, size: [element.offsetWidth, element.offsetHeight] };
    });
  }

  /** @param answer the class that stands out, or -1 */
  showAnswer(answer: number) {
    for (const [i, element] of this.#host.querySelectorAll(".class").entries())
      element.classList.toggle("answer", i === answer);
  }

  /**
   * A label that would cover another steps further out, and one that would leave the frame steps in.
   * If that fails too, it is left out.
   * @param frame that they must stay within
   * @param subject the layers in focus. Only they are labelled.
   * @param covered what else lies over the view
   */
  place(projection: Projection, frame: Frame, subject: string[], covered: DOMRect[]) {
    const taken = [...covered];
    for (const { element, layer, points, side, size } of this.#labels) {
      const { low, high } = boxAround(points.map((point) => projection.onScreen(point)));
      const start = (axis: number, step: number) =>
        (low[axis] + high[axis] - size[axis]) / 2 +
        side[axis] * ((high[axis] - low[axis] + size[axis]) / 2 + MARGIN + step * size[axis]);
      const box = (element.matches(".class") ? [0] : [0, 1, -0.5])
        .map((step) => new DOMRect(start(0, step), start(1, step), ...size))
        .find((own) => isWithin(own, frame) && !taken.some((other) => overlap(own, other)));
      const isShown = box && subject.includes(layer) && low[2] > NEAR * projection.pose.distance;
      element.style.visibility = isShown ? "" : "hidden";
      if (!isShown) continue;
      taken.push(box);
      element.style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
    }
  }

  /** The name or title that is at a point of the window. */
  at(x: number, y: number) {
    return this.#labels.find(({ element }) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const isOver = left <= x && x <= right && top <= y && y <= bottom;
      return isOver && !element.style.visibility && !element.matches(".class");
    });
  }
}

/** The earlier ones get the better places. */
function labelsOf({ wiring, volumes, axis }: Scene, hasShapes: boolean): Label[] {
  const sides = SIDES[axis];
  const last = volumes[volumes.length - 1];
  const isNamed = isLabelled(wiring, last.layer) && Math.min(...last.grid.slice(1)) === 1;
  const kind = roomForNames(wiring) ? "class" : "class short";
  const classes = upTo(isNamed ? last.length : 0).map((i) => ({
    content: html`<span class=${kind}>${wiring.classes[i]}</span>`,
    layer: last.layer.name,
    points: cornersOf(last.around([[i]])[0] ?? last.box),
    side: sides.class,
  }));
  const names = volumes.map(({ layer: { name, fold, whole }, box }) => ({
    content: html`<span class="layer">${fold?.id ?? name}<small>${hasShapes ? dimensions(whole.shape) : ""}</small></span>`,
    layer: name,
    points: sideOf(box, 2, 1),
    side: sides.name,
  }));
  const columns = volumes.map(({ layer }) => [layer]);
  const titles = stagesOf(wiring, columns).map(({ title, first, last }) => ({
    content: html`<b>${title}</b>`,
    layer: volumes[first].layer.name,
    points: volumes.slice(first, last + 1).flatMap(({ box }) => sideOf(box, 2, 0)),
    side: sides.title,
  }));
  return [...classes, ...titles, ...names];
}

const isWithin = (box: DOMRect, { left, top, width, height }: Frame) =>
  box.left >= left && box.top >= top && box.right <= left + width && box.bottom <= top + height;

const overlap = (a: DOMRect, b: DOMRect) =>
  a.left < b.right + 1 && b.left < a.right + 1 && a.top < b.bottom + 1 && b.top < a.bottom + 1;
