/** The names of the stages, layers and classes, as text over the 3D view. */

import { upTo } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { dimensions } from "../../../common/text.ts";
import { isLabelled } from "../stage/blocks.ts";
import { stagesOf } from "../stages.ts";
import type { Wiring } from "../wiring.ts";
import {
  type Box,
  boxAround,
  cornersOf,
  type Frame,
  NEAR,
  type Point,
  type Projection,
} from "./projection.ts";
import type { Volume } from "./volumes.ts";

/** It stands beside its points as they lie on the screen, in the direction (dx, dy). */
export type Label = {
  element: HTMLElement;
  layer: string;
  points: Point[];
  dx: number;
  dy: number;
};

const MARGIN = 4;

export class Labels {
  #labels: (Label & { width: number; height: number })[];

  constructor(host: HTMLElement, wiring: Wiring, volumes: Volume[], isUpright: boolean) {
    /** The corners of its back, or of its front. */
    const endOf = (box: Box, end: number): Point[] => cornersOf(box).slice(4 * end, 4 * end + 4);
    const [before, after] = isUpright
      ? [
          { dx: 1, dy: 0 },
          { dx: -1, dy: 0 },
        ]
      : [
          { dx: 0, dy: -1 },
          { dx: 0, dy: 1 },
        ];
    const names = volumes.map(({ layer, box }) => {
      const shape = make("small", "", dimensions(layer.whole.shape));
      const element = make("span", "layer", layer.fold?.id ?? layer.name, shape);
      element.dataset.focus = layer.name;
      return { element, layer: layer.name, points: endOf(box, 1), ...after };
    });
    const titles = stagesOf(
      wiring,
      volumes.map(({ layer }) => [layer]),
    ).map(({ title, first, last }) => {
      const element = make("b", "", title);
      element.dataset.focus = volumes[first].layer.name;
      return {
        element,
        layer: volumes[first].layer.name,
        points: volumes.slice(first, last + 1).flatMap(({ box }) => endOf(box, 0)),
        ...before,
      };
    });
    const last = volumes[volumes.length - 1];
    const isNamed = isLabelled(wiring, last.layer) && Math.min(...last.grid.slice(1)) === 1;
    const classes = upTo(isNamed ? last.length : 0).map((i) => ({
      element: make("span", "class", wiring.classes[i]),
      layer: last.layer.name,
      points: cornersOf(last.around([[i]]) ?? last.box),
      ...(isUpright ? { dx: 0, dy: 1 } : { dx: 1, dy: 0 }),
    }));
    const labels = [...classes, ...names, ...titles];
    host.replaceChildren(...labels.map(({ element }) => element));
    this.#labels = labels.map((label) => {
      return { ...label, width: label.element.offsetWidth, height: label.element.offsetHeight };
    });
  }

  /**
   * A label that would cover another steps further out. If that fails too, it is left out.
   * @param frame that they must stay within
   * @param subject the layers in focus. Only they are labelled.
   */
  place(projection: Projection, frame: Frame, subject: string[]) {
    const taken: DOMRect[] = [];
    for (const { element, layer, points, dx, dy, width, height } of this.#labels) {
      const { low, high } = boxAround(points.map((point) => projection.onScreen(point)));
      const start = (axis: number, direction: number, length: number, step: number): number =>
        (low[axis] + high[axis] - length) / 2 +
        direction * ((high[axis] - low[axis] + length) / 2 + MARGIN + step * length);
      const box = upTo(element.matches(".class") ? 1 : 2)
        .map(
          (step) =>
            new DOMRect(start(0, dx, width, step), start(1, dy, height, step), width, height),
        )
        .find((own) => isWithin(own, frame) && !taken.some((other) => overlap(own, other)));
      const isShown = box && subject.includes(layer) && low[2] > NEAR * projection.pose.distance;
      element.style.visibility = isShown ? "" : "hidden";
      if (!isShown) continue;
      taken.push(box);
      element.style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
    }
  }
}

const isWithin = (box: DOMRect, { left, top, width, height }: Frame): boolean =>
  box.left >= left && box.top >= top && box.right <= left + width && box.bottom <= top + height;

const overlap = (a: DOMRect, b: DOMRect): boolean =>
  a.left < b.right + 1 && b.left < a.right + 1 && a.top < b.bottom + 1 && b.top < a.bottom + 1;
