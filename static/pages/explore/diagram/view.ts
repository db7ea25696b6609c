/** The diagram in Explore: each volume shows its most active map, and leads to its layers. */

import { effect } from "@preact/signals-core";
import { limitOf } from "../../../common/colours.ts";
import { find } from "../../../common/dom.ts";
import { Diagram } from "../../../components/diagram/diagram.ts";
import type { Part } from "../../../components/diagram/types.ts";
import { paint, pictureOf } from "../../../components/paint.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Parts } from "../parts.ts";
import type { VisibleLayer } from "../visible-layers.ts";

export class DiagramView {
  #element = find("#diagram", HTMLElement);
  #parts;
  #diagram;

  constructor(parts: Parts) {
    const { wiring, store, visibleLayers } = parts;
    this.#parts = parts;
    this.#diagram = new Diagram({
      openBlock: (block) => store.update({ block }),
      openLayer: (name) => this.#openLayer(name),
      openMaps: (block) => this.#openMaps(block),
    });
    this.#element.append(this.#diagram.element);
    this.#diagram.show(wiring.layers);
    const outputs = this.#diagram.parts.slice(1).map(({ output }) => wiring.layer(output.name));
    visibleLayers.showFaces(
      outputs.filter((one) => isMaps(one) || one.tokens).map(({ name }) => name),
    );
    store.catchUp(({ view, block }) => {
      this.#element.hidden = view !== "diagram";
      this.#diagram.open(block);
    });
    effect(() => {
      if (parts.subject.value) this.show();
    });
  }

  show() {
    if (this.#element.hidden) return;
    const faces = this.#parts.visibleLayers.layers.flatMap((visible) => {
      const image = this.#faceOf(visible);
      return image ? [[visible.name, paint(image).toDataURL()] as const] : [];
    });
    this.#diagram.showFaces(new Map(faces));
  }

  #faceOf(visible: VisibleLayer) {
    const activations = this.#parts.activations.of(visible);
    const [values, [, rows, columns]] = [activations.values(visible), visible.shape];
    if (!values) return null;
    if (visible.isPhoto) return pictureOf({ shape: visible.shape, values }, this.#parts.wiring);
    const map = values.subarray(0, rows * columns);
    const limit = limitOf(map, activations.floor(visible) / 4);
    return { values: map, columns, scale: activations.scale(visible), limit };
  }

  #openLayer(name: string) {
    const { store, wiring, stage } = this.#parts;
    const layer = wiring.layer(name);
    const unit = layer.kind === "attention" ? wiring.middleOf(layer) : stage.activeUnit(layer);
    store.update({ view: "layer", selection: { ...unit, level: "layer" } });
  }

  /** In the flat view, with just enough groups open to show each of the block's own parts. */
  #openMaps({ inner = [] }: Part) {
    const { store, wiring, folds, stage } = this.#parts;
    const outputs = inner.map(({ output }) => wiring.layer(output.name));
    const open = outputs.reduce((own, layer) => folds.revealing(layer, own), folds.usual);
    store.update({ view: "flat", open, selection: null });
    stage.flush();
    stage.anchorFor(outputs[0].name).scrollIntoView({ block: "center", inline: "start" });
  }
}
