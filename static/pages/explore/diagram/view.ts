/** The diagram in Explore: each volume shows its most active map, and leads to its layers. */

import { effect, signal, untracked } from "@preact/signals-core";
import { limitOf } from "../../../common/colours.ts";
import { find } from "../../../common/dom.ts";
import { Diagram } from "../../../components/diagram/diagram.ts";
import type { Part } from "../../../components/diagram/types.ts";
import { paint, pictureOf } from "../../../components/paint.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Parts } from "../parts.ts";
import type { VisibleLayer } from "../visible-layers.ts";

/** It is built when it is first shown. */
export function connectDiagram(parts: Parts) {
  const { store, subject } = parts;
  const element = find("#diagram", HTMLElement);
  const diagram = signal<Diagram | null>(null);
  effect(() => {
    element.hidden = store.get("view") !== "diagram";
    const block = store.get("block");
    untracked(() => {
      if (!element.hidden) diagram.value ??= build(parts, element);
      diagram.value?.open(block);
    });
  });
  effect(() => {
    if (store.get("view") === "diagram" && subject.value) diagram.value?.showFaces(facesOf(parts));
  });
}

function build(parts: Parts, host: HTMLElement) {
  const { wiring, store, visibleLayers } = parts;
  const diagram = new Diagram({
    openBlock: (block) => store.update({ block }),
    openLayer: (name) => openLayer(parts, name),
    openMaps: (block) => openMaps(parts, block),
  });
  host.append(diagram.element);
  diagram.show(wiring.layers);
  visibleLayers.inDiagram.value = diagram.parts
    .slice(1)
    .map(({ output }) => wiring.layer(output.name))
    .filter((layer) => isMaps(layer) || layer.tokens)
    .map(({ name }) => name);
  return diagram;
}

/** The address of a picture for each layer whose values have come. */
function facesOf(parts: Parts) {
  const faces: Map<string, string> = new Map();
  for (const visible of parts.visibleLayers.layers) {
    const face = faceOf(parts, visible);
    if (face) faces.set(visible.name, paint(face).toDataURL());
  }
  return faces;
}

function faceOf({ activations, wiring }: Parts, visible: VisibleLayer) {
  const shown = activations.of(visible);
  const values = shown.values(visible);
  if (!values) return null;
  if (visible.isPhoto) return pictureOf({ shape: visible.shape, values }, wiring);
  const [, rows, columns] = visible.shape;
  const map = values.subarray(0, rows * columns);
  const limit = limitOf(map, shown.floor(visible) / 4);
  return { values: map, columns, scale: shown.scale(visible), limit };
}

function openLayer({ store, wiring, stage }: Parts, name: string) {
  const layer = wiring.layer(name);
  const unit = layer.kind === "attention" ? wiring.middleOf(layer) : stage.activeUnit(layer);
  store.update({ view: "layer", selection: { ...unit, level: "layer" } });
}

/** In the flat view, with just enough groups open to show each of the block's own parts. */
function openMaps({ store, wiring, folds, stage }: Parts, { inner = [] }: Part) {
  const outputs = inner.map(({ output }) => wiring.layer(output.name));
  const open = outputs.reduce((own, layer) => folds.revealing(layer, own), folds.usual);
  store.update({ view: "flat", open, selection: null });
  stage.flush();
  stage.anchorFor(outputs[0].name).scrollIntoView({ block: "center", inline: "start" });
}
