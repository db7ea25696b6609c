/** Figures that look into one layer of a trained network, with a slider to choose where. */

import { argmax } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { _, counted } from "../../../common/text.ts";
import { galleryScene } from "../../../components/gallery.ts";
import { MapView, operator, planeOf } from "../../../components/map-view.ts";
import { denseScene, layerOf, mapOf, valuesOf, windowScene } from "../../../components/scenes.ts";
import { engineFor } from "../../../engine/engine.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

async function modelOf(id: string) {
  const engine = engineFor(id);
  return { engine, graph: await engine.graph() };
}

/** One unit of the dense network. It starts on the most active. */
export const unit: Start = async ({ refresh }) => {
  const model = await modelOf("mlp");
  const layer = layerOf(model, "fc1");
  const scene = denseScene(model, layer);
  let isChosen = false;
  const slider = new Slider(_("Unit"), { max: layer.shape[0] - 1 }, refresh);
  return {
    element: scene.element,
    controls: [slider.element],
    async show({ input }) {
      if (!isChosen) slider.set(argmax((await valuesOf(model, input, [layer]))[0]));
      isChosen = true;
      await scene.show(input, slider.value);
    },
  };
};

/** One of LeNet's first filters, sliding. */
export const slide: Start = (parts) => {
  const layer = layerOf(parts, "conv1");
  const { element, motion, show } = windowScene(parts, layer);
  const slider = new Slider(_("Filter"), { max: layer.shape[0] - 1, value: 3 }, parts.refresh);
  return {
    element,
    motion,
    controls: [slider.element],
    show: ({ input }) => show(input, slider.value),
  };
};

/** LeNet's first filters at each snapshot from its training. */
export const training: Start = async (parts) => {
  const steps = (await parts.engine.card()).snapshots.map(({ step }) => step);
  const last = steps.length - 1;
  const slider = new Slider(
    _("Training step"),
    { max: last, value: last, format: (i) => counted(steps[i]) },
    parts.refresh,
  );
  const { element, show } = galleryScene(parts, layerOf(parts, "conv1"), () => steps[slider.value]);
  const motion = slider.player();
  return {
    element,
    motion,
    controls: [motion.button, slider.element],
    show: ({ input }) => show(input, 0),
  };
};

/** A residual block's input, its correction and their sum, on one scale. */
export const residual: Start = async ({ refresh }) => {
  const model = await modelOf("resnet-mini");
  const sum = layerOf(model, "block1.add1");
  const correction = sum.sources.find((name) => name !== sum.shortcut);
  const layers = [sum.shortcut, correction, sum.name].map((name) => layerOf(model, name ?? ""));
  const views = ["x", "f(x)", "x + f(x)"].map((caption) => new MapView(caption, { legend: true }));
  const slider = new Slider(_("Map"), { max: sum.shape[0] - 1, value: 15 }, refresh);
  const [x, f, both] = views.map(({ element }) => element);
  return {
    element: make("div", "map-row", x, operator("+"), f, operator("="), both),
    controls: [slider.element],
    async show({ input }) {
      const all = await valuesOf(model, input, layers);
      const maps = layers.map((layer, i) => mapOf(model, layer, all[i], slider.value));
      const { scale, limit } = planeOf(
        maps.flatMap(({ values }) => Array.from(values)),
        1,
        sum.typical_peak / 4,
      );
      for (const [i, view] of views.entries()) view.show({ ...maps[i], scale, limit });
      model.engine.prepare();
    },
  };
};
