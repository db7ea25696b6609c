/** Figures that look into one layer of a trained network, with a slider to choose where. */

import { argmax } from "../../../common/arrays.ts";
import { _, counted } from "../../../common/text.ts";
import { galleryScene } from "../../../components/gallery.ts";
import { whenLoaded } from "../../../components/loader.ts";
import { mapRow, planeOf } from "../../../components/map-row.ts";
import { mapView } from "../../../components/map-view.ts";
import { denseScene, layerOf, mapOf, valuesOf, windowScene } from "../../../components/scenes.ts";
import { engineFor } from "../../../engine/engine.ts";
import { Slider } from "../controls.ts";
import type { Parts, Start } from "../live-figure.ts";

async function modelOf(id: string) {
  const engine = engineFor(id);
  return { engine, graph: await engine.graph() };
}

/** @param channel chooses the map or unit that a scene follows */
const settingOf = (parts: Parts, channel?: Slider) => ({
  ...parts,
  subject: () => ({ input: parts.subject().input, channel: channel?.value ?? 0 }),
});

/** One unit of the dense network. It starts on the most active. */
export const unit: Start = async (parts) => {
  const model = await modelOf("mlp");
  const layer = layerOf(model, "fc1");
  const [values] = await valuesOf(model, parts.subject().input, [layer]);
  const slider = new Slider(_("Unit"), { max: values.length - 1, value: argmax(values) });
  return { ...denseScene({ ...settingOf(parts, slider), ...model }, layer), controls: [slider] };
};

/** One of LeNet's first filters, sliding. */
export const slide: Start = (parts) => {
  const layer = layerOf(parts, "conv1");
  const slider = new Slider(_("Filter"), { max: layer.shape[0] - 1, value: 3 });
  return { ...windowScene(settingOf(parts, slider), layer), controls: [slider] };
};

/** LeNet's first filters at each snapshot from its training. */
export const training: Start = async (parts) => {
  const steps = (await parts.engine.card()).snapshots.map(({ step }) => step);
  const last = steps.length - 1;
  const format = (i: number) => counted(steps[i]);
  const slider = new Slider(_("Training step"), { max: last, value: last, format });
  const player = slider.player();
  const scene = galleryScene(settingOf(parts), layerOf(parts, "conv1"), () => steps[slider.value]);
  return { ...scene, motion: player, controls: [player, slider] };
};

/** A residual block's input, its correction and their sum, on one scale. */
export const residual: Start = async ({ load, subject }) => {
  const model = await modelOf("resnet-mini");
  const sum = layerOf(model, "block1.add1");
  const correction = sum.sources.find((name) => name !== sum.shortcut);
  const layers = [sum.shortcut, correction, sum.name].map((name) => layerOf(model, name ?? ""));
  const slider = new Slider(_("Map"), { max: sum.shape[0] - 1, value: 15 });
  const loaded = load(subject, async ({ input }) => {
    const all = await valuesOf(model, input, layers);
    model.engine.prepare();
    return all;
  });
  const view = whenLoaded(loaded, (all) => {
    const planes = layers.map((layer, i) => mapOf(layer, all[i], slider.value));
    const together = planes.flatMap(({ values }) => Array.from(values));
    const { scale, limit } = planeOf(together, 1, sum.typical_peak / 4);
    const maps = ["x", "f(x)", "x + f(x)"].map((caption, i) =>
      mapView({ ...planes[i], scale, limit }, { caption, hasLegend: true }),
    );
    return mapRow(maps, ["+", "="]);
  });
  return { view, controls: [slider] };
};
