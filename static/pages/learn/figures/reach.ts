/** How far a first block sees in a photo: a ResNet's beside a transformer's. */

import { Reach } from "../../../components/patch-view.ts";
import { photo } from "../../../engine/engine.ts";
import type { Start } from "../live-figure.ts";

const [SIDE, PATCH] = [224, 16];

export const reach: Start = async () => {
  const whole = await createImageBitmap(await photo("cat"));
  const side = Math.min(whole.width, whole.height);
  const context = new OffscreenCanvas(SIDE, SIDE).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  context.drawImage(
    whole,
    (whole.width - side) / 2,
    (whole.height - side) / 2,
    side,
    side,
    0,
    0,
    SIDE,
    SIDE,
  );
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const values = Float32Array.from(
    { length: 3 * SIDE ** 2 },
    (_value, i) => data[4 * (i % SIDE ** 2) + Math.floor(i / SIDE ** 2)] / 255,
  );
  const figure = new Reach(
    { shape: [3, SIDE, SIDE], values, mean: [0], std: [1] },
    { rows: SIDE / PATCH, columns: SIDE / PATCH },
  );
  figure.show(null);
  return { element: figure.element };
};
