/** A graph of layers from their settings alone, with no weights, for a diagram to draw. */

import { pairOf } from "../../engine/playground/window.ts";
import { architectureOf, withinBlock } from "../../engine/stack/costs.ts";
import type { Layer } from "./parts.ts";

export class Sketch {
  input;
  layers: Layer[] = [];
  #group: string[] = [];

  /** @param shape the input's */
  constructor(shape: number[]) {
    this.input = this.add("input", [], { shape });
  }

  /** By default it has its first source's shape and tokens, and no parameters. */
  add(kind: Layer["kind"], sources: Layer[], own: Partial<Layer> = {}): Layer {
    const group = this.#group;
    const count = this.layers.filter(
      (one) => one.kind === kind && String(one.group) === String(group),
    ).length;
    const name = [...group, sources.length ? `${kind}${count + 1}` : kind].join(".");
    const { shape, tokens } = sources[0] ?? {};
    this.layers.push({
      name,
      kind,
      sources: sources.map((one) => one.name),
      group,
      shape,
      tokens,
      parameters: 0,
      ...own,
    });
    return this.layers[this.layers.length - 1];
  }

  /** What is built lies in a module of that name. */
  within(name: string, build: () => Layer): Layer {
    this.#group = [...this.#group, name];
    const made = build();
    this.#group = this.#group.slice(0, -1);
    return made;
  }

  /**
   * @param stack layers as the Architecture tab has them. A convolution may lack its `bias`.
   * @returns the last
   */
  stack(source: Layer, ...stack: any[]): Layer {
    return stack.reduce((before, layer) => {
      if (layer.kind === "residual") return this.#residual(before, layer);
      if (layer.kind === "batchnorm")
        return this.add("batchnorm", [before], { parameters: 2 * before.shape[0] });
      const [{ shape, weight_count: weights, ...cost }] = architectureOf(before.shape, [
        layer,
      ]).layers;
      const side = layer.kernel ?? layer.size;
      const size = side === "global" ? before.shape.slice(1) : side && pairOf(side);
      return this.add(layer.kind, [before], {
        shape,
        parameters: layer.bias === false ? weights : (cost.parameters ?? 0),
        multiply_adds: cost.multiply_adds ?? 0,
        mode: layer.mode ?? (side === "global" ? "average" : "max"),
        window: size && { size, stride: pairOf(layer.stride ?? (layer.kernel ? 1 : size)) },
      });
    }, source);
  }

  #residual(source: Layer, block: any): Layer {
    const [conv, relu] = [withinBlock(block, source.shape[0]), { kind: "relu" }];
    const count = this.layers.filter(({ kind }) => kind === "add").length;
    return this.within(`block${count + 1}`, () =>
      this.stack(this.add("add", [this.stack(source, conv, relu, conv), source]), relu),
    );
  }

  concat(sources: Layer[]) {
    const channels = sources.reduce((total, { shape }) => total + shape[0], 0);
    return this.add("concat", sources, { shape: sources[0].shape.with(0, channels) });
  }
}
