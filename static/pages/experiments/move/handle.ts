/** The moved input, which can be dragged, and a slider for each way of moving it. */

import { html } from "lit";
import { clamp } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import { type Field, textField } from "../../../state/fields.ts";
import type { Gesture } from "../../../state/store.ts";

export type Transform = Record<"dx" | "dy" | "rotate" | "scale", number>;
type Move = (change: Partial<Transform>, gesture?: Gesture) => void;

export const REACH = 7;
const UNMOVED: Transform = { dx: 0, dy: 0, rotate: 0, scale: 1 };
const SLIDERS = {
  dx: { label: _("Across"), min: -REACH, max: REACH, step: 1, unit: "" },
  dy: { label: _("Up, down"), min: -REACH, max: REACH, step: 1, unit: "" },
  rotate: { label: _("Turn"), min: -180, max: 180, step: 5, unit: "°" },
  scale: { label: _("Size"), min: 0.4, max: 1.6, step: 0.05, unit: "×" },
};

/** To the nearest stop of its slider. */
function snapped(name: keyof Transform, value: number) {
  const { min, max, step } = SLIDERS[name];
  return Number((Math.round(clamp(value, min, max) / step) * step).toFixed(2));
}

export function transformField(name: keyof Transform): Field<number> {
  const { min, max } = SLIDERS[name];
  const fits = (text: string) => text && Number(text) >= min && Number(text) <= max;
  return textField(name, UNMOVED[name], (text) =>
    fits(text) ? snapped(name, Number(text)) : null,
  );
}

export function sliders(transform: Transform, move: Move) {
  const rows = (Object.keys(SLIDERS) as (keyof Transform)[]).map((name) => {
    const { label, min, max, step, unit } = SLIDERS[name];
    const slide = ({ target }: Event) =>
      move({ [name]: (target as HTMLInputElement).valueAsNumber }, name);
    return html`
      <label for=${name}>${label}</label>
      <input type="range" id=${name} min=${min} max=${max} step=${step}
        .value=${String(transform[name])} @input=${slide}>
      <span id="${name}-value" aria-hidden="true">${String(transform[name]).replace("-", "−")}${unit}</span>`;
  });
  return html`${rows}
    <button type="button" id="put-back" class="button" @click=${() => move(UNMOVED)}>${_("Put it back")}</button>`;
}

export function makeDraggable(canvas: HTMLCanvasElement, transform: () => Transform, move: Move) {
  let grip: (Transform & { x: number; y: number }) | null = null;
  canvas.addEventListener("pointerdown", ({ pointerId, x, y, button }) => {
    if (button) return;
    canvas.setPointerCapture(pointerId);
    grip = { x, y, ...transform() };
  });
  canvas.addEventListener("pointermove", ({ x, y }) => {
    if (!grip) return;
    const pixel = canvas.getBoundingClientRect().width / canvas.width;
    const dx = snapped("dx", grip.dx + (x - grip.x) / pixel);
    const dy = snapped("dy", grip.dy + (y - grip.y) / pixel);
    if (dx !== transform().dx || dy !== transform().dy) move({ dx, dy }, "drag");
  });
  canvas.addEventListener("lostpointercapture", () => (grip = null));
}
