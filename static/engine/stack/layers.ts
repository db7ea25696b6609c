/** A stack of layers as plain settings, and the rules for what it may hold. Links hold stacks. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { among, checking, flag, orNull, type Range, record, within } from "../playground/rules.ts";
import { activationOf } from "./activations.ts";

export type Layer = {
  kind: "conv" | "residual" | "pool" | "batchnorm" | "relu" | "flatten" | "linear";
  [setting: string]: any;
};

export type Stack = { input: number[]; layers: Layer[] };

export const conv = (filters: number, kernel: number, stride = 1, padding = 0): Layer => ({
  kind: "conv",
  filters,
  kernel,
  stride,
  padding,
  dilation: 1,
});

export const pool = (size: number, stride: number | null = null): Layer => ({
  kind: "pool",
  size,
  stride,
  padding: 0,
});

export const dense = (...sizes: number[]): Layer[] => [
  { kind: "flatten" },
  ...sizes.map((units) => ({ kind: "linear" as const, units })),
];

const MOST_LAYERS = 200;
export const COUNT = { least: 1, most: 100_000 };
export const SIDE = { least: 1, most: 10_000, pairs: true };
const STRIDE: [string, Range] = [_("Stride"), SIDE];
const PADDING: [string, Range] = [_("Padding"), { ...SIDE, least: 0 }];

export const KINDS: Record<
  Layer["kind"],
  {
    name: string;
    fresh: Layer;
    needs?: "maps" | "vector";
    settings: Record<string, [string, Range]>;
    /** Their labels. A switch is on unless the layer has it as false. */
    switches?: Record<string, string>;
  }
> = {
  conv: {
    name: _("Convolution"),
    fresh: conv(16, 3),
    needs: "maps",
    settings: {
      filters: [_("Filters"), COUNT],
      kernel: [_("Kernel size"), SIDE],
      stride: STRIDE,
      padding: [PADDING[0], { ...PADDING[1], words: ["same", "full"] }],
      dilation: [_("Dilation"), SIDE],
    },
  },
  pool: {
    name: _("Pooling"),
    fresh: pool(2),
    needs: "maps",
    settings: {
      size: [_("Window"), { ...SIDE, words: ["global"] }],
      stride: STRIDE,
      padding: PADDING,
    },
  },
  residual: {
    name: _("Residual block"),
    fresh: { kind: "residual", kernel: 3 },
    needs: "maps",
    settings: { kernel: [_("Kernel size"), SIDE] },
    switches: { skip: _("Skip connection") },
  },
  batchnorm: { name: _("Batch norm"), fresh: { kind: "batchnorm" }, settings: {} },
  relu: { name: _("ReLU"), fresh: { kind: "relu" }, settings: {} },
  flatten: { name: _("Flatten"), fresh: { kind: "flatten" }, settings: {} },
  linear: {
    name: _("Dense"),
    fresh: { kind: "linear", units: 10 },
    needs: "vector",
    settings: { units: [_("Units"), COUNT] },
  },
};

/** Each ReLU, also in a block, becomes that activation. The result is never stored. */
export const withActivation = (layers: Layer[], activation: string): Layer[] =>
  layers.map((layer) => ({ ...layer, activation }));

/** What a layer is called. That of a ReLU is its `activation`'s name, if it has one. */
export function titleOf(layer: Layer) {
  if (layer.kind === "relu") return activationOf(layer).name;
  return layer.skip === false ? _("Plain block") : KINDS[layer.kind].name;
}

const LAYER_TESTS = Object.entries(KINDS).map(([kind, { fresh, settings, switches = {} }]) => {
  const tests = Object.entries(settings).map(([key, [, range]]) => [
    key,
    fresh[key] === null ? orNull(within(range)) : within(range),
  ]);
  return (layer: any) => {
    const flags = Object.keys(switches).flatMap((key) =>
      layer?.[key] === undefined ? [] : [[key, flag]],
    );
    return record({ kind: among(kind), ...Object.fromEntries([...tests, ...flags]) })(layer);
  };
});

/** Throws a `Refusal` unless it is given a `Stack`. */
export const checkStack = checking({
  input: (given) => given?.length === 3 && within(COUNT)(given[0]) && within(SIDE)(given.slice(1)),
  layers(given) {
    if (given?.length > MOST_LAYERS)
      throw new Refusal(_("This page stacks %(most)s layers at most.", { most: MOST_LAYERS }));
    return Array.isArray(given) && given.every((layer) => LAYER_TESTS.some((test) => test(layer)));
  },
});
