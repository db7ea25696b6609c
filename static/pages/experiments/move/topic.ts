/** Move it: one drawing, shifted, turned and scaled, read by three networks side by side. */

import { batch, computed, effect } from "@preact/signals-core";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { bind } from "../../../components/bind.ts";
import { paint, pictureOf } from "../../../components/paint.ts";
import { progressIn, REST_MS } from "../../../components/progress-task.ts";
import { plotShifts } from "../../../components/study-charts.ts";
import { mount, mountBefore } from "../../../components/view.ts";
import { engineFor, type Graph } from "../../../engine/engine.ts";
import { choiceField, flagField, type Table } from "../../../state/fields.ts";
import { type Gesture, watch } from "../../../state/store.ts";
import type { Parts } from "../types.ts";
import { Column } from "./column.ts";
import { makeDraggable, sliders, type Transform, transformField } from "./handle.ts";

/** `digit` is the true class, unless that is the one that is read. */
type State = Transform & { digit: string | null; showsLayers: boolean };

export const tableOf = ({ classes }: Graph): Table<State> => ({
  dx: transformField("dx"),
  dy: transformField("dy"),
  rotate: transformField("rotate"),
  scale: transformField("scale"),
  digit: choiceField("digit", classes, null),
  showsLayers: flagField("layers"),
});

export async function start({ graph, store, subject, compute }: Parts<State>) {
  const transform = computed(() => ({
    dx: store.get("dx"),
    dy: store.get("dy"),
    rotate: store.get("rotate"),
    scale: store.get("scale"),
  }));
  const move = (change: Partial<Transform>, gesture?: Gesture) => store.update(change, gesture);
  const sections = [...document.querySelectorAll<HTMLElement>("[data-model]")];
  const engines = sections.map(({ dataset }) => engineFor(dataset.model));
  const [graphs] = await Promise.all([
    Promise.all(engines.map((engine) => engine.graph())),
    plotShifts(),
  ]);
  const columns = sections.map((section, i) => {
    const column = new Column(engines[i], graphs[i]);

    mountBefore(find("table", HTMLElement, section), () => [
      column.answer(),
      column.shiftMap(transform.value, section.dataset.trained, move),
    ]);
    mount(find("tbody", HTMLElement, section), () =>
      store.get("showsLayers") ? column.rows() : null,
    );
    return column;
  });
  const handle = find("#handle", HTMLCanvasElement);
  makeDraggable(handle, () => transform.value, move);
  mount(find(".sliders", HTMLElement), () => sliders(transform.value, move));
  bind(
    find("#digit", HTMLSelectElement),
    () => store.get("digit"),
    (text) => store.update({ digit: text || null }),
  );
  const layers = find("#layers", HTMLElement);
  layers.addEventListener("click", () => store.update({ showsLayers: !store.state.showsLayers }));
  effect(() => {
    layers.ariaPressed = String(store.get("showsLayers"));
    // Dragging cannot make or undo these, so a link that has them shows their controls.
    if (store.get("rotate") || store.get("scale") !== 1 || store.get("digit"))
      find("#exactly", HTMLDetailsElement).open = true;
  });

  const progress = progressIn("#progress", _("Trying every shift"));
  /** What the shift maps were last asked for. */
  let mapped = "";
  /** @param isMoving whether another change is likely to follow at once */
  function refresh(isMoving: boolean) {
    if (!subject.value) return;
    const { input, prediction } = subject.value;
    const { digit } = store.state;
    const target = digit ? graph.classes.indexOf(digit) : prediction.index;
    const moved = { ...input, transform: transform.value };
    compute(async () => {
      const replies = await Promise.all(columns.map((column) => column.ask(moved)));
      batch(() => {
        for (const [i, column] of columns.entries()) column.moved.value = { ...replies[i], target };
      });
      for (const engine of engines) engine.prepare();
      const pixels = replies[0].layers[0].after as number[][];
      paint(pictureOf({ shape: [pixels.length, pixels[0].length], values: pixels.flat() }), handle);
    });
    const turned = { ...input, transform: { ...transform.value, dx: 0, dy: 0 } };
    const wanted = JSON.stringify([turned, target]);
    if (wanted === mapped) return;
    mapped = wanted;
    for (const column of columns) column.expireShifts(prediction.blank);
    if (target === null || prediction.blank) return progress.cancel();
    progress.run(
      async (next) => {
        for (const column of columns) await column.mapShifts(turned, target, next());
      },
      { requests: columns.length, delay: isMoving ? REST_MS : 0 },
    );
  }
  store.subscribe((_state, _before, gesture) => refresh(!!gesture));
  watch(
    () => subject.value,
    (latest) => refresh(!!latest?.isDrawing),
  );
}
