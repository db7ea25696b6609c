/** One map of evidence, over the input that it is about. */

import { computed, effect, signal } from "@preact/signals-core";
import { limitOf, limitOfMost, plainLevel } from "../../../common/colours.ts";
import { contextOf, find } from "../../../common/dom.ts";
import { signedScale, unsignedScale } from "../../../common/palette.ts";
import { decimal } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import { cellAt } from "../../../components/map-view.ts";
import { imageOf, type Picture, type Plane, paint } from "../../../components/paint.ts";
import { mount } from "../../../components/view.ts";
import type { Attribution } from "../../../engine/api.d.ts";

/** The network's input is shown alone until the `reply` comes. */
export type Evidence = { backdrop: Picture; reply?: Attribution };

/** The canvas is about this wide, so that an outline can run between the pixels. */
const SIDE = 448;
/** In a photo, a few pixels of a gradient would leave all the others faint. */
const PHOTO_SHARE = 0.99;

export function mountEvidence(element: HTMLElement, shown: () => Evidence | null) {
  const canvas = find("canvas", HTMLCanvasElement, element);
  const plane = computed(() => {
    const evidence = shown();
    return evidence && planeOf(evidence);
  });
  /** What the pointer is over. */
  const reading = signal("");
  const point = (event: PointerEvent) => {
    const { backdrop, reply } = shown() ?? {};
    if (!backdrop || !reply || reply.empty) return;
    const [row, column] = cellAt(event, backdrop.shape.slice(1));
    reading.value = `(${row}, ${column}): ${decimal(reply.values[row][column])}`;
  };
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerdown", point);
  mount(find(".scale", HTMLElement, element), () => plane.value && legend(plane.value));
  mount(find(".reading", HTMLElement, element), () => reading.value);
  effect(() => {
    const { backdrop, reply } = shown() ?? {};
    if (!backdrop || !plane.value) return;
    element.ariaBusy = String(!reply);
    element.classList.toggle("empty", !!reply?.empty);
    reading.value = "";
    draw(canvas, plane.value, backdrop);
  });
}

function planeOf({
  backdrop: {
    shape: [channels, rows, columns],
  },
  reply,
}: Evidence): Plane {
  if (!reply || reply.empty)
    return { values: new Float32Array(rows * columns), columns, scale: signedScale(), limit: 1 };
  const values = Float32Array.from(reply.values.flat());
  const isSpeckled = reply.method === "integrated-gradients" && channels === 3;
  const limit = isSpeckled ? limitOfMost(values, PHOTO_SHARE) : limitOf(values);
  const scale = ["gradcam", "rollout"].includes(reply.method) ? unsignedScale() : signedScale();
  return { values, columns, scale, limit };
}

function draw(canvas: HTMLCanvasElement, plane: Plane, backdrop: Picture) {
  const [channels, rows, columns] = backdrop.shape;
  const grey = greyOf(backdrop);
  const image = imageOf(plane);
  if (channels === 3) {
    // The photo shows through, the more the weaker the evidence is.
    image.data.forEach((level, i) => {
      const cover = 0.3 + 0.55 * Math.min(1, Math.abs(plane.values[i >> 2]) / plane.limit);
      if (i % 4 < 3) image.data[i] = cover * level + (1 - cover) * 255 * grey[i >> 2];
    });
  }
  const cell = Math.max(1, Math.round(SIDE / columns));
  const context = contextOf(Object.assign(canvas, { width: columns * cell, height: rows * cell }));
  context.imageSmoothingEnabled = false;
  context.drawImage(paint(image), 0, 0, canvas.width, canvas.height);
  if (channels !== 1) return;
  // A drawing is outlined.
  const isInk = (i: number) => grey[i] > 0.4;
  context.fillStyle = getComputedStyle(canvas).color;
  for (const i of grey.keys()) {
    const x = (i % columns) * cell;
    const y = Math.floor(i / columns) * cell;
    if (x && isInk(i) !== isInk(i - 1)) context.fillRect(x - 1, y - 1, 2, cell + 2);
    if (y && isInk(i) !== isInk(i - columns)) context.fillRect(x - 1, y - 1, cell + 2, 2);
  }
}

/** From 0 to 1, as it was before it was normalised. */
function greyOf(picture: Picture) {
  const {
    shape: [channels],
    values,
  } = picture;
  const cells = values.length / channels;
  const grey = new Float32Array(cells);
  const level = plainLevel(picture);
  for (let i = 0; i < values.length; i++)
    grey[i % cells] += level(values[i], Math.floor(i / cells)) / channels;
  return grey;
}
