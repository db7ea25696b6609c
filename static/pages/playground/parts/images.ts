/** The input and the output as pictures, and the pad that lies over a drawn input. */

import { html } from "lit";
import { limitOfMost } from "../../../common/colours.ts";
import { make } from "../../../common/dom.ts";
import { signedScale } from "../../../common/palette.ts";
import { _, dimensions, twoFigures } from "../../../common/text.ts";
import { Drawing } from "../../../components/input/pad/drawing.ts";
import { toRows, toStrokes } from "../../../components/input/pad/ink.ts";
import { Pad } from "../../../components/input/pad/pad.ts";
import { type MapOptions, mapView } from "../../../components/map-view.ts";
import { marks } from "../../../components/marks.ts";
import { note } from "../../../components/notice.ts";
import { between, type Paintable, pictureOf } from "../../../components/paint.ts";
import { config } from "../../../components/photos.ts";
import type { Doubles } from "../../../engine/playground/sliding.ts";
import type { Picture } from "../documents.ts";
import type { Context } from "../types.ts";

/** `key` says what its colours mean, unless a legend does. */
type Image = { map: Paintable; shape: number[]; key: string };

/** A few strong edges should not leave the rest faint: this share of values is within the scale. */
const WITHIN_SCALE = 0.99;
const LEAST_LIMIT = 0.05;
/** With fewer columns than this, pixels are shown as squares. */
const COARSE = 200;
const BLANK: Image = { map: new ImageData(1, 1), shape: [], key: "" };

export function shownAs(tensor: Doubles, isSigned: boolean): Image {
  const { shape, values } = tensor;
  if (!isSigned) return { shape, map: pictureOf(tensor), key: _("Black is 0, and white is 1.") };
  const limit = limitOfMost(new Float32Array(values).filter(Boolean), WITHIN_SCALE, LEAST_LIMIT);
  if (shape.length === 2)
    return { shape, map: { values, columns: shape[1], scale: signedScale(), limit }, key: "" };
  const key = _("Mid-grey is 0; each colour runs from −%(limit)s to %(limit)s.", {
    limit: twoFigures(limit),
  });
  return { shape, map: pictureOf(tensor, between(-limit, limit)), key };
}

function imageView(title: string, { map, shape, key }: Image, options: MapOptions) {
  const isCoarse = (shape.at(-1) ?? 0) < COARSE;
  return mapView(map, {
    caption: html`<b>${title}</b><span>${dimensions(shape)}</span>`,
    label: title,
    hasLegend: true,
    below: note(key),
    ...options,
    className: `image-view ${isCoarse ? "coarse" : ""} ${options.pointing ? "pick" : ""}`,
  });
}

export function inputView(context: Context<Picture>, image = BLANK) {
  const pad = context.doc().source === "drawing" ? padOf(context).canvas : null;
  return imageView(_("Input"), image, { over: [pad, marks(context.marksOf("input"))] });
}

export function outputView(context: Context<Picture>, image = BLANK) {
  const cell = context.explained;
  return imageView(_("Output"), image, {
    label: _("Output: the arrow keys choose a pixel"),
    marked: cell && [[cell[1]], [cell[2]]],
    pointing: {
      choose: (y, x, isHover) => (isHover ? context.point([0, y, x]) : context.pick([0, y, x])),
      leave: () => context.point(null),
      leap: 10,
    },
  });
}

export const padOf = (context: Context<Picture>) => context.keep("pad", () => makePad(context));

function makePad(context: Context<Picture>) {
  const canvas = Object.assign(make("canvas", "pad"), { role: "img", ariaLabel: _("Drawing pad") });
  const drawing = new Drawing(() => {
    pad.refresh();
    const { strokes } = drawing.scene;
    try {
      context.update({ ink: toRows(strokes) }, `draw ${strokes.length}`);
    } catch {
      context.tell(_("The pad is full; clear it to go on."));
    }
  });
  const pad = new Pad(canvas, config.pad, drawing, () => ({ width: config.pen, erase: false }));
  const showInk = () => {
    pad.lift();
    drawing.scene = { picture: null, strokes: toStrokes(context.doc().ink, config.limits) };
    pad.refresh();
  };
  showInk();
  context.addInput({ forget: showInk });
  return { canvas, drawing };
}
