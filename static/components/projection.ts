/** Examples, each drawn where the last hidden layer puts it. */

import { effect } from "@preact/signals-core";
import { argmax, sum } from "../common/arrays.ts";
import { contextOf, watchSize } from "../common/dom.ts";
import { classColour } from "../common/hues.ts";
import { isDarkTheme } from "../common/palette.ts";
import { spread } from "./spread.ts";

export type Cloud = { points: number[][]; labels: number[]; wrong?: boolean[] };

/** Points with longer names than this are dots, and each class is named once. */
const SHORT_NAME = { ofMany: 2, ofFew: 8 };
const MOST_NAMED = 20;

/**
 * Keeps `canvas` drawn, as its size, the theme and any signal that `shown` reads change.
 * @param press for the nearest point
 */
export function mountProjection(
  canvas: HTMLCanvasElement,
  shown: () => { cloud?: Cloud; classes: string[] },
  press?: (index: number) => void,
) {
  /** In the canvas's pixels. */
  let places: number[][] = [];
  const redraw = () => {
    const { cloud, classes } = shown();
    places = draw(canvas, cloud ?? { points: [], labels: [] }, classes, isDarkTheme.value);
  };
  effect(redraw);
  watchSize(canvas, redraw);
  const nearest = ({ offsetX, offsetY }: MouseEvent) =>
    argmax(
      places.map(
        ([x, y]) => -Math.hypot(x - offsetX * devicePixelRatio, y - offsetY * devicePixelRatio),
      ),
    );
  canvas.addEventListener("click", (event) => places.length && press?.(nearest(event)));
  canvas.addEventListener("pointermove", (event) => {
    const { cloud, classes } = shown();
    canvas.title = classes[cloud?.labels[nearest(event)] ?? -1] ?? "";
  });
}

/** @returns where it has put each point */
function draw(
  canvas: HTMLCanvasElement,
  { points, labels, wrong = [] }: Cloud,
  classes: string[],
  isDark: boolean,
) {
  const box = canvas.getBoundingClientRect();
  const [width, height] = [box.width, box.height].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  const context = contextOf(Object.assign(canvas, { width, height }));
  const size = Math.max(
    10 * devicePixelRatio,
    Math.min(width, height) / (points.length > 100 ? 26 : 18),
  );
  const names = labels.map((label) => classes[label] ?? "");
  const longest = Math.max(0, ...names.map((name) => [...name].length));
  const areDots = !longest || longest > SHORT_NAME[points.length > 100 ? "ofMany" : "ofFew"];
  Object.assign(context, {
    font: `700 ${size}px Figtree, system-ui, sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
    strokeStyle: getComputedStyle(canvas).color,
    lineWidth: devicePixelRatio,
  });
  const widest = Math.max(0, ...[...new Set(names)].map((name) => context.measureText(name).width));
  const scales = [width, height].map((side, axis) => {
    const along = points.map((point) => point[axis]);
    const least = Math.min(...along);
    const most = Math.max(...along);
    const margin = axis || areDots ? size : size / 2 + widest / 2;
    return (at: number) =>
      margin + (side - 2 * margin) * (most > least ? (at - least) / (most - least) : 0.5);
  });
  const places = points.map((point) => scales.map((scale, axis) => scale(point[axis])));
  for (const [i, [x, y]] of places.entries()) {
    const dot = new Path2D();
    dot.arc(x, y, size / 4, 0, 2 * Math.PI);
    context.fillStyle = classColour(labels[i]);
    if (areDots) context.fill(dot);
    else context.fillText(names[i], x, y);
    const ring = new Path2D();
    ring.arc(x, y, size * (areDots ? 0.45 : 0.6), 0, 2 * Math.PI);
    if (wrong[i]) context.stroke(ring);
  }
  const present = [...new Set(labels)];
  if (!areDots || present.length > MOST_NAMED) return places;
  context.fillStyle = getComputedStyle(canvas).color;
  Object.assign(context, {
    strokeStyle: isDark ? "#000" : "#fff",
    lineWidth: 3 * devicePixelRatio,
    lineJoin: "round",
  });
  const centres = present.map((label) => {
    const own = places.filter((_place, i) => labels[i] === label);
    const [x, y] = [0, 1].map((axis) => sum(own.map((place) => place[axis])) / own.length);
    // It would hide a class that has only a few dots, so it stands beside those, towards the middle.
    const aside = own.length < 10 ? size * Math.sign(height / 2 - y || 1) : 0;
    return { name: classes[label] ?? "", x, y: y + aside };
  });
  const widthOf = (name: string) => context.measureText(name).width + size / 2;
  for (const { name, x, y } of spread(centres, widthOf, [width, height], size)) {
    context.strokeText(name, x, y, width);
    context.fillText(name, x, y, width);
  }
  return places;
}
