/** A map over the camera's picture: a dark veil where it is low, and yellow where it is high. */

import { GREY } from "../../common/colours.ts";
import { contextOf, make } from "../../common/dom.ts";
import { paint } from "../paint.ts";

/** What reaches `limit` is the brightest. `place` is on the network's input. */
export type Glow = { values: ArrayLike<number>; columns: number; limit: number; place: DOMRect };

/** Red, green, blue and opacity. A colour alone would be lost on a photo of that colour. */
const VEIL = [8, 12, 40, 125];
const LIGHT = [255, 213, 74, 105];
const OUTLINE = "#4fd1c0";
/** The map is blended to this side before it is coloured. */
const SIDE = 128;

/**
 * @param canvas it covers a pad whose side is `pad`
 * @param shape that of the input, whose outline is drawn too
 */
export function glowPainter(canvas: HTMLCanvasElement, pad: number, [, rows, columns]: number[]) {
  const cells = make("canvas", "");
  const blended = Object.assign(make("canvas", ""), { width: SIDE, height: SIDE });
  const small = blended.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;

  function colour(glow: Glow, inputToPad: DOMMatrix) {
    const { x, y, width, height } = glow.place;
    small.resetTransform();
    small.fillRect(0, 0, SIDE, SIDE);
    small.setTransform(new DOMMatrix().scale(SIDE / pad).multiply(inputToPad));
    small.drawImage(paint({ ...glow, scale: GREY }, cells), x, y, width, height);
    const image = small.getImageData(0, 0, SIDE, SIDE);
    const { data } = image;
    for (let at = 0; at < data.length; at += 4) {
      const level = data[at] / 127.5 - 1;
      const tint = level < 0 ? VEIL : LIGHT;
      for (let i = 0; i < 3; i++) data[at + i] = tint[i];
      data[at + 3] = Math.abs(level) * tint[3];
    }
    small.putImageData(image, 0, 0);
  }

  return (glow: Glow | null, padToInput: DOMMatrix | null) => {
    if (canvas.width !== pad) Object.assign(canvas, { width: pad, height: pad });
    const context = contextOf(canvas);
    context.resetTransform();
    context.clearRect(0, 0, pad, pad);
    if (!padToInput) return;
    const inputToPad = padToInput.inverse();
    if (glow) {
      colour(glow, inputToPad);
      context.drawImage(blended, 0, 0, pad, pad);
    }
    context.setTransform(inputToPad);
    context.strokeStyle = OUTLINE;
    context.lineWidth = 1.5 * Math.hypot(padToInput.a, padToInput.b);
    context.strokeRect(0, 0, columns, rows);
  };
}
