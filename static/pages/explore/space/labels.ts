/** The names of the stages, layers and classes, as text over the 3D view. */

import { html, render, type TemplateResult } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { dimensions } from "../../../common/text.ts";
import { isLabelled } from "../stage/blocks.ts";
import { stagesOf } from "../stages.ts";
import type { Wiring } from "../wiring.ts";
import { sideOf } from "./mesh.ts";
import {
  boxAround,
  cornersOf,
  type Frame,
  NEAR,
  type Point,
  type Projection,
} from "./projection.ts";
import type { Volume } from "./volumes.ts";

/** It stands beside its points as they lie on the screen, in the direction `side`: across, and down. */
type Label = { content: TemplateResult; layer: string; points: Point[]; side: number[] };

const MARGIN = 4;
const SIDES = {
  across: { title: [0, -1], name: [0, 1], class: [1, 0] },
  upright: { title: [1, 0], name: [-1, 0], class: [0, 1] },
};

export class Labels {
  #labels: (Label & { element: HTMLElement; size: number[] })[];

  constructor(host: HTMLElement, wiring: Wiring, volumes: Volume[], isUpright: boolean) {
    const labels = labelsOf(wiring, volumes, SIDES[isUpright ? "upright" : "across"]);
    render(
      labels.map(({ content }) => content),
      host,
    );
    this.#labels = labels.map((label, i) => {
      const element = host.children[i] as HTMLElement;
      return { ...label, element, size: [element.offsetWidth, element.offsetHeight] };
    });
  }

  /**
   * A label that would cover another steps further out. If that fails too, it is left out.
   * @param frame that they must stay within
   * @param subject the layers in focus. Only they are labelled.
   */
  place(projection: Projection, frame: Frame, subject: string[]) {
    const taken: DOMRect[] = [];
    for (const { element, layer, points, side, size } of this.#labels) {
      const { low, high } = boxAround(points.map((point) => projection.onScreen(point)));
      const start = (axis: number, step: number) =>
        (low[axis] + high[axis] - size[axis]) / 2 +
        side[axis] * ((high[axis] - low[axis] + size[axis]) / 2 + MARGIN + step * size[axis]);
      const box = upTo(element.matches(".class") ? 1 : 2)
        .map((step) => new DOMRect(start(0, step), start(1, step), ...size))
        .find((own) => isWithin(own, frame) && !taken.some((other) => overlap(own, other)));
      const isShown = box && subject.includes(layer) && low[2] > NEAR * projection.pose.distance;
      element.style.visibility = isShown ? "" : "hidden";
      if (!isShown) continue;
      taken.push(box);
      element.style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
    }
  }

  /** The layer whose name or title is at a point of the window. */
  layerAt(x: number, y: number) {
    return this.#labels.find(({ element }) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const isOver = left <= x && x <= right && top <= y && y <= bottom;
      return isOver && !element.style.visibility && !element.matches(".class");
    })?.layer;
  }
}

/** The earlier ones get the better places. */
function labelsOf(wiring: Wiring, volumes: Volume[], sides: typeof SIDES.across): Label[] {
  const last = volumes[volumes.length - 1];
  const isNamed = isLabelled(wiring, last.layer) && Math.min(...last.grid.slice(1)) === 1;
  const classes = upTo(isNamed ? last.length : 0).map((i) => ({
    content: html`<span class="class">${wiring.classes[i]}</span>`,
    layer: last.layer.name,
    points: cornersOf(last.around([[i]]) ?? last.box),
    side: sides.class,
  }));
  const names = volumes.map(({ layer: { name, fold, whole }, box }) => ({
    content: html`<span class="layer">${fold?.id ?? name}<small>${dimensions(whole.shape)}</small></span>`,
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
  return [...classes, ...names, ...titles];
}

const isWithin = (box: DOMRect, { left, top, width, height }: Frame) =>
  box.left >= left && box.top >= top && box.right <= left + width && box.bottom <= top + height;

const overlap = (a: DOMRect, b: DOMRect) =>
  a.left < b.right + 1 && b.left < a.right + 1 && a.top < b.bottom + 1 && b.top < a.bottom + 1;
