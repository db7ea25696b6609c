/** Builds a network's graph from its layers' settings: shapes, names and costs, but no weights. */

import { sizeOf, sum } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _, dimensions } from "../../common/text.ts";
import { pairOf, poolingWindow, type Size, slidingWindow, windowOf } from "../playground/window.ts";
import type { Layer as Described } from "../types.ts";
import { activationOf } from "./activations.ts";

/**
 * A stack's layer, with what only code can set: a `name`, a convolution without its `bias`, a
 * pool's `mode`, and the `activation` that takes the place of a ReLU.
 */
export interface LayerSettings {
  kind: string;
  name?: string;
  filters?: number;
  kernel?: Size;
  size?: Size | string;
  stride?: Size | null;
  padding?: Size | string;
  dilation?: Size;
  units?: number;
  bias?: boolean;
  mode?: string;
  skip?: boolean;
  activation?: string;
}

/** The part of a layer's description that needs no weights. It is all that a diagram reads. */
export type GraphLayer = Partial<Described> &
  Pick<Described, "name" | "kind" | "sources" | "group" | "shape" | "parameters">;

export class GraphBuilder {
  input;
  layers: GraphLayer[] = [];
  #group: string[] = [];
  #blocks = 0;

  /** @param shape the input's */
  constructor(shape: number[]) {
    this.input = this.add("input", [], { name: "input", shape });
  }

  /**
   * By default it has its first source's shape and tokens, no parameters, and a name such as conv2.
   */
  add(kind: GraphLayer["kind"], sources: GraphLayer[], own: Partial<GraphLayer> = {}): GraphLayer {
    const group = this.#group;
    const alike = this.layers.filter((one) => one.kind === kind && `${one.group}` === `${group}`);
    const { shape, tokens } = sources[0] ?? {};
    const layer = {
      kind,
      sources: sources.map((one) => one.name),
      group,
      shape,
      ...(tokens && { tokens }),
      parameters: 0,
      ...own,
      name: [...group, own.name ?? `${kind}${alike.length + 1}`].join("."),
    };
    this.layers.push(layer);
    return layer;
  }

  /** What is built lies in a module of that name. */
  within(name: string, build: () => GraphLayer): GraphLayer {
    this.#group = [...this.#group, name];
    const made = build();
    this.#group = this.#group.slice(0, -1);
    return made;
  }

  /** Adds layers one after another, and returns the last. Refuses one that its input does not fit. */
  stack(source: GraphLayer, ...stack: LayerSettings[]): GraphLayer {
    return stack.reduce((before, settings) => {
      if (settings.kind === "residual") return this.#residual(before, settings);
      const own = { name: settings.name, ...fieldsOf(settings, before.shape) };
      return this.add(own.kind ?? (settings.kind as GraphLayer["kind"]), [before], own);
    }, source);
  }

  concat(sources: GraphLayer[]) {
    const channels = sum(sources.map(({ shape }) => shape[0]));
    return this.add("concat", sources, { shape: sources[0].shape.with(0, channels) });
  }

  /** Its two convolutions keep the shape of its input. */
  #residual(
    source: GraphLayer,
    { kernel = 3, name, skip = true, activation = "relu" }: LayerSettings,
  ) {
    const conv = { kind: "conv", filters: source.shape[0], kernel, padding: "same" };
    const [inner, outer] = [1, 2].map((i) => ({ kind: "relu", activation, name: activation + i }));
    this.#blocks++;
    return this.within(name ?? `block${this.#blocks}`, () => {
      const path = this.stack(source, conv, inner, conv);
      const joined = skip ? this.add("add", [source, path], { shortcut: source.name }) : path;
      return this.stack(joined, outer);
    });
  }
}

/** @param input the shape that the layer reads */
function fieldsOf(settings: LayerSettings, input: number[]): Partial<GraphLayer> {
  const { kind, filters = 1, kernel = 1, units = 1, bias = true, mode = "max" } = settings;
  const [channels, ...extent] = input;
  if (kind === "relu") return activationOf(settings).described;
  if (kind === "batchnorm") return { weight_shape: [channels], parameters: 2 * channels };
  if (kind === "flatten") return { shape: [sizeOf(input)] };
  if (kind === "linear") {
    if (!extent.length) return weighted([units, channels], [], bias);
    throw new Refusal(
      _("Its input is %(shape)s; put a flatten before it.", { shape: dimensions(input) }),
    );
  }
  if (!extent.length)
    throw new Refusal(_("It needs maps, but its input is flat; move it before the flatten."));
  if (kind === "pool") {
    const geometry = poolingWindow(extent, settings);
    const shape = [channels, ...geometry.outputs];
    return { shape, mode: mode as GraphLayer["mode"], window: windowOf(geometry) };
  }
  const geometry = slidingWindow(extent, pairOf(kernel), settings);
  const own = weighted([filters, channels, ...geometry.size], geometry.outputs, bias);
  return { ...own, window: windowOf(geometry) };
}

/** Each filter uses its weights once at each place of its map. */
const weighted = (weights: number[], map: number[], hasBias: boolean) => ({
  shape: [weights[0], ...map],
  weight_shape: weights,
  parameters: sizeOf(weights) + (hasBias ? weights[0] : 0),
  multiply_adds: sizeOf(weights) * sizeOf(map),
});
