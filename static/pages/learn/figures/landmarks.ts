/** The networks of the history lesson, from their shapes alone. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import type { Layer } from "../../../components/diagram/types.ts";
import { GraphBuilder, type LayerSettings } from "../../../engine/stack/graph.ts";
import { ALEXNET, LENET, PHOTO, VGG } from "../../../engine/stack/landmarks.ts";
import { conv, pool, type Stack } from "../../../engine/stack/layers.ts";

const NORM = { kind: "batchnorm" };
const RELU = { kind: "relu" };
const HEAD = [
  { kind: "pool", size: "global", mode: "average" },
  { kind: "flatten" },
  { kind: "linear", units: 1000 },
];

const plain = (filters: number, kernel: number, stride = 1): LayerSettings => ({
  ...conv(filters, kernel, stride, kernel >> 1),
  bias: false,
});
const unit = (...settings: Parameters<typeof plain>): LayerSettings[] => [
  plain(...settings),
  NORM,
  RELU,
];
const overlapping = (stride: number) => ({ ...pool(3, stride), padding: 1 });
const STEM = [...unit(64, 7, 2), overlapping(2)];

function sketched(shape: number[], build: (graph: GraphBuilder) => Layer): Layer[] {
  const graph = new GraphBuilder(shape);
  graph.add("softmax", [build(graph)]);
  return graph.layers;
}

function sequential({ input, layers }: Stack) {
  const withRelus = layers.flatMap((one) =>
    ["conv", "linear"].includes(one.kind) && one !== layers.at(-1) ? [one, RELU] : [one],
  );
  return sketched(input, (graph) => graph.stack(graph.input, ...withRelus));
}

/** The filters of each module: 1×1; 1×1 and 3×3; 1×1 and 5×5; and 1×1 after the pool. */
const MODULES = {
  "3a": [64, 96, 128, 16, 32, 32],
  "3b": [128, 128, 192, 32, 96, 64],
  "4a": [192, 96, 208, 16, 48, 64],
  "4b": [160, 112, 224, 24, 64, 64],
  "4c": [128, 128, 256, 24, 64, 64],
  "4d": [112, 144, 288, 32, 64, 64],
  "4e": [256, 160, 320, 32, 128, 128],
  "5a": [256, 160, 320, 32, 128, 128],
  "5b": [384, 192, 384, 48, 128, 128],
};

/** As in the paper: with 5×5 kernels, and no batch norm. */
function googlenet(graph: GraphBuilder) {
  const step: typeof unit = (...settings) => [{ ...plain(...settings), bias: true }, RELU];
  let maps = graph.stack(
    graph.input,
    ...step(64, 7, 2),
    overlapping(2),
    ...step(64, 1),
    ...step(192, 3),
    overlapping(2),
  );
  for (const [name, [one, before3, three, before5, five, pooled]] of Object.entries(MODULES)) {
    const source = ["4a", "5a"].includes(name) ? graph.stack(maps, overlapping(2)) : maps;
    const branches = [
      step(one, 1),
      [...step(before3, 1), ...step(three, 3)],
      [...step(before5, 1), ...step(five, 5)],
      [overlapping(1), ...step(pooled, 1)],
    ];
    maps = graph.within(`inception${name}`, () =>
      graph.concat(branches.map((own) => graph.stack(source, ...own))),
    );
  }
  return graph.stack(maps, ...HEAD);
}

function resnet152(graph: GraphBuilder) {
  let maps = graph.stack(graph.input, ...STEM);
  for (const [stage, count] of [3, 8, 36, 3].entries()) {
    for (const i of upTo(count)) {
      const source = maps;
      const narrow = 64 * 2 ** stage;
      const stride = stage && !i ? 2 : 1;
      maps = graph.within(`layer${stage + 1}.${i}`, () => {
        const correction = graph.stack(
          source,
          ...unit(narrow, 1),
          ...unit(narrow, 3, stride),
          plain(4 * narrow, 1),
          NORM,
        );
        const skip = i ? source : graph.stack(source, plain(4 * narrow, 1, stride), NORM);
        return graph.stack(graph.add("add", [correction, skip]), RELU);
      });
    }
  }
  return graph.stack(maps, ...HEAD);
}

function densenet121(graph: GraphBuilder) {
  let maps = graph.stack(graph.input, ...STEM);
  for (const [stage, count] of [6, 12, 24, 16].entries()) {
    const halving = [NORM, RELU, plain(maps.shape[0] / 2, 1), { ...pool(2), mode: "average" }];
    const made = [
      stage ? graph.within(`transition${stage}`, () => graph.stack(maps, ...halving)) : maps,
    ];
    maps = graph.within(`block${stage + 1}`, () => {
      for (const i of upTo(count)) {
        const source = i ? graph.concat(made) : made[0];
        made.push(
          graph.within(`layer${i + 1}`, () =>
            graph.stack(source, NORM, RELU, ...unit(128, 1), plain(32, 3)),
          ),
        );
      }
      return graph.concat(made);
    });
  }
  return graph.stack(maps, NORM, RELU, ...HEAD);
}

/** ViT-B/16 */
function transformer(graph: GraphBuilder) {
  const width = 768;
  const heads = 12;
  const count = 197;
  const grids = (...axes: number[]) =>
    axes.map((axis) => ({ axis, first: 1, rows: 14, columns: 14 }));
  const asTokens = { shape: [count, width], tokens: grids(0) };
  const norm = (source: Layer) => graph.add("layernorm", [source], { parameters: 2 * width });
  function dense(source: Layer, units: number): Layer {
    const inputs = Number(source.shape.at(-1));
    const shape = source.shape.with(-1, units);
    return graph.add("linear", [source], {
      shape,
      parameters: (inputs + 1) * units,
      multiply_adds: inputs * sizeOf(shape),
    });
  }
  function attention(source: Layer) {
    const parts = dense(source, 3 * width);
    const work = { multiply_adds: count * count * width };
    const products = graph.add("matmul", [parts], {
      ...work,
      shape: [heads, count, count],
      tokens: grids(1, 2),
    });
    const weights = graph.add("attention", [
      graph.add("arithmetic", [products], { cellwise: true }),
    ]);
    return dense(graph.add("matmul", [weights, parts], { ...work, ...asTokens }), width);
  }
  const patches = graph.stack(graph.input, conv(width, 16, 16));
  const joined = graph.add("classtoken", [patches], { ...asTokens, parameters: width });
  let tokens = graph.add("arithmetic", [joined], { parameters: count * width });
  for (const i of upTo(12)) {
    const source = tokens;
    tokens = graph.within(`blocks.${i}`, () => {
      const normed = norm(source);
      const mixed = graph.add("add", [source, graph.within("attn", () => attention(normed))]);
      const wide = graph.add("activation", [dense(norm(mixed), 4 * width)], { function: "gelu" });
      return graph.add("add", [mixed, dense(wide, width)]);
    });
  }
  return dense(graph.add("reshape", [norm(tokens)], { shape: [width], tokens: undefined }), 1000);
}

/** Links hold these ids. */
export const LANDMARKS: Record<string, () => Layer[]> = {
  lenet: () => sequential(LENET),
  alexnet: () => sequential(ALEXNET),
  vgg: () => sequential(VGG),
  googlenet: () => sketched(PHOTO, googlenet),
  resnet: () => sketched(PHOTO, resnet152),
  densenet: () => sketched(PHOTO, densenet121),
  vit: () => sketched(PHOTO, transformer),
};
