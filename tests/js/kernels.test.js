/** Fuzzes the kernels against plain loops. Each array lies between cells that it must not use. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { sizeOf, upTo } from "../../static/common/arrays.ts";
import * as cells from "../../static/engine/kernels/cells.ts";
import { DOUBLES, SINGLES } from "../../static/engine/kernels/heap.ts";
import {
  addProduct,
  matrix,
  setProduct,
  transposed,
} from "../../static/engine/kernels/matrices.ts";
import { conv } from "../../static/engine/ops/conv.ts";
import { pool } from "../../static/engine/ops/pool.ts";
import { slidingFields } from "../../static/engine/playground/window.ts";
import { randomFor } from "../../static/engine/training/random.ts";

const CASES = process.env.HYPOTHESIS_PROFILE === "long" ? 6000 : 300;
/** NaN spoils any sum that reads it. A number shows any write, even one of NaN. */
const GUARDS = [Number.NaN, 777];

/**
 * `make` gives the arrays' `lengths`, the `kernel` to try, and the `plain` loops that do the same to
 * ordinary arrays. What an array named `scratch` holds is of no account.
 */
function fuzz(name, make) {
  test(name, () => {
    for (let seed = 0; seed < CASES; seed++) {
      const random = randomFor(seed);
      const between = (least, most) => least + Math.floor(random() * (most - least + 1));
      const { lengths, kernel, plain } = make(between, seed);
      for (const heap of [SINGLES, DOUBLES]) {
        for (const guard of GUARDS) {
          const spans = {};
          let end = 0;
          for (const [key, length] of Object.entries(lengths)) {
            spans[key] = [end + between(1, 9)];
            end = spans[key][1] = spans[key][0] + length;
          }
          const viewsOf = (all) =>
            Object.fromEntries(
              Object.entries(spans).map(([key, span]) => [key, all.subarray(...span)]),
            );
          const [found] = heap.allocate([end + 40]);
          found.fill(guard);
          // Sums of small whole numbers are exact in any order, and pooling meets ties.
          for (const view of Object.values(viewsOf(found)))
            view.set(view.map(() => between(-4, 4)));
          viewsOf(found).scratch?.fill(guard);
          const expected = Float64Array.from(found);
          assert.equal(kernel(viewsOf(found)), plain(viewsOf(expected)), `seed ${seed}`);
          for (const all of [found, expected]) viewsOf(all).scratch?.fill(0);
          const wrong = expected.findIndex((value, i) =>
            Number.isNaN(value) ? !Number.isNaN(found[i]) : !(Math.abs(value - found[i]) < 1e-5),
          );
          assert.equal(wrong, -1, `seed ${seed}, in ${JSON.stringify(spans)}`);
        }
      }
    }
  });
}

/** Every index of a shape. */
function* each(...shape) {
  const index = shape.map(() => 0);
  for (let left = sizeOf(shape); left > 0; left--) {
    yield index;
    for (let axis = shape.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--)
      index[axis] = 0;
  }
}

fuzz("the matrix product", (between, seed) => {
  const [rows, inner, columns] = [between(1, 11), between(1, 19), between(1, seed % 10 ? 21 : 300)];
  const [adds, turned] = [between(0, 1), between(0, 2)];
  const blocks = [
    [rows, columns],
    [rows, inner],
    [inner, columns],
  ].map((shape, i) => {
    const [height, width] = i && i === turned ? shape.reverse() : shape;
    return { rows: height, columns: width, start: between(0, 2), down: width + between(0, 3) };
  });
  const [c, a, b] = blocks.map((one) => one.start + (one.rows - 1) * one.down + one.columns);
  const matricesOf = ({ c, a, b }) =>
    [c, a, b].map((values, i) =>
      (i && i === turned ? transposed : (one) => one)(matrix(values, blocks[i])),
    );
  const at = ({ start, down, across }, i, j) => start + i * down + j * across;
  return {
    lengths: { c, a, b },
    kernel: (arrays) => (adds ? addProduct : setProduct)(...matricesOf(arrays)),
    plain(arrays) {
      const [c, a, b] = matricesOf(arrays);
      for (const [i, j, k] of each(rows, columns, inner)) {
        if (!k && !adds) c.values[at(c, i, j)] = 0;
        c.values[at(c, i, j)] += a.values[at(a, i, k)] * b.values[at(b, k, j)];
      }
    },
  };
});

const CELLWISE = {
  setMix: [({ y, a, b }) => cells.setMix(y, 2, a, -3, b), (_y, a, b) => 2 * a - 3 * b],
  setClamped: [
    ({ y, a }) => cells.setClamped(y, a, -1, 2),
    (_y, a) => Math.min(Math.max(a, -1), 2),
  ],
  addGated: [
    ({ y, a, b }) => cells.addGated(y, a, b, -1, 3),
    (y, a, b) => y + a * (b > -1 && b < 3),
  ],
  mixInSquares: [({ y, a }) => cells.mixInSquares(y, 2, a, 3), (y, a) => 2 * y + 3 * a * a],
  addOverRoots: [
    ({ y, a, b }) => cells.addOverRoots(y, 2, a, b, 0.5),
    (y, a, b) => y + (2 * a) / (Math.sqrt(b) + 0.5),
  ],
};

for (const [name, [kernel, formula]] of Object.entries(CELLWISE)) {
  fuzz(name, (between) => {
    const length = between(1, 23);
    const plain = ({ y, a, b }) => y.set(y.map((own, i) => formula(own, a[i], b[i])));
    return { lengths: { y: length, a: length, b: length }, kernel, plain };
  });
}

fuzz("steps and sums over one channel of a batch", (between) => {
  const [batch, channels, area] = [between(1, 4), between(1, 3), between(1, 13)];
  const channel = between(0, channels - 1);
  const length = batch * channels * area;
  const own = upTo(length).filter((at) => Math.floor(at / area) % channels === channel);
  return {
    lengths: { y: length, z: length, x: length },
    kernel({ y, z, x }) {
      const where = cells.channelsIn({ shape: [channels, area], values: x })[channel];
      cells.setScaled(y, 2, x, 5, where);
      cells.addScaled(z, 3, x, -1, where);
      return String([cells.sumOf(x, where), cells.sumOfProducts(x, 1, z, -2, where)]);
    },
    plain({ y, z, x }) {
      const sums = [0, 0];
      for (const at of own) {
        y[at] = 2 * x[at] + 5;
        z[at] += 3 * x[at] - 1;
        sums[0] += x[at];
        sums[1] += (x[at] - 1) * (z[at] + 2);
      }
      return String(sums);
    },
  };
});

/** Its padding may differ at the two ends, and may be wider than the window. */
function anyWindow(between, widest) {
  const pair = (least, most) => [between(least, most), between(least, most)];
  const window = {
    size: pair(1, between(1, 5)),
    stride: pair(1, between(1, 5)),
    dilation: pair(1, 3),
  };
  window.padding = pair(0, between(0, 4));
  const inputs = pair(Math.ceil(widest / 15), widest);
  const outputs = inputs.map((side, i) => {
    const room =
      side + window.padding[i] + between(0, 2) - (window.size[i] - 1) * window.dilation[i];
    return Math.max(1, Math.ceil(room / window.stride[i]));
  });
  const cellOf = (output, tap) => {
    const [row, column] = [0, 1].map(
      (i) => output[i] * window.stride[i] + tap[i] * window.dilation[i] - window.padding[i],
    );
    return row < 0 || column < 0 || row >= inputs[0] || column >= inputs[1]
      ? null
      : row * inputs[1] + column;
  };
  return { window, inputs, outputs, cellOf };
}

/** Forwards and backwards, with the arrays that a rule gets. */
function layerCase(rule, layer, input, batch, plain) {
  const [x, y] = [input, layer.shape].map((shape) => batch * sizeOf(shape));
  const w = sizeOf(layer.weight_shape ?? [0]);
  const scratch = rule.room(layer, input, batch);
  return {
    lengths: { x, dx: x, y, dy: y, w, dw: w, b: layer.shape[0], db: layer.shape[0], scratch },
    kernel(arrays) {
      const variable = (key, shape) => ({ shape, values: arrays[key], grad: arrays[`d${key}`] });
      const step = { layer, x: variable("x", input), y: variable("y", layer.shape) };
      Object.assign(step, { weight: variable("w"), bias: variable("b") });
      rule.forward(step, arrays.scratch);
      rule.backward(step, arrays.scratch);
    },
    plain,
  };
}

fuzz("convolution", (between, seed) => {
  // Now and then the patches are too many for one piece.
  const isLarge = seed % 50 === 0;
  const { window, inputs, outputs, cellOf } = anyWindow(between, isLarge ? 60 : 14);
  const [batch, groups] = [between(1, 2), between(1, isLarge ? 1 : 3)];
  const depth = isLarge
    ? Math.ceil(100_000 / sizeOf([...outputs, ...window.size]))
    : between(1, between(1, 3));
  const count = between(1, between(1, isLarge ? 2 : 6));
  const shapes = {
    shape: [groups * count, ...outputs],
    weight_shape: [groups * count, depth, ...window.size],
  };
  const layer = { ...shapes, window, groups };
  return layerCase(
    conv,
    layer,
    [groups * depth, ...inputs],
    batch,
    ({ x, dx, y, dy, w, dw, b, db }) => {
      let at = 0;
      for (const [example, filter, ...place] of each(batch, ...layer.shape)) {
        y[at] = b[filter];
        db[filter] += dy[at];
        let weight = filter * depth * sizeOf(window.size);
        for (const [channel, ...tap] of each(depth, ...window.size)) {
          const cell = cellOf(place, tap);
          if (cell !== null) {
            const from =
              ((example * groups + Math.floor(filter / count)) * depth + channel) * sizeOf(inputs) +
              cell;
            y[at] += w[weight] * x[from];
            dx[from] += w[weight] * dy[at];
            dw[weight] += x[from] * dy[at];
          }
          weight++;
        }
        at++;
      }
    },
  );
});

fuzz("max pooling", (between) => {
  const { window, inputs, outputs, cellOf } = anyWindow(between, 14);
  const [batch, channels] = [between(1, 2), between(1, 3)];
  const layer = {
    mode: "max",
    shape: [channels, ...outputs],
    ...slidingFields(window, outputs, {}),
  };
  return layerCase(pool, layer, [channels, ...inputs], batch, ({ x, dx, y, dy }) => {
    let at = 0;
    for (const [map, ...place] of each(batch * channels, ...outputs)) {
      let winner = null;
      for (const tap of each(...window.size)) {
        const cell = cellOf(place, tap);
        const from = map * sizeOf(inputs) + cell;
        if (cell !== null && (winner === null || x[from] > x[winner])) winner = from;
      }
      y[at] = winner === null ? Number.NaN : x[winner];
      if (winner !== null) dx[winner] += dy[at];
      at++;
    }
  });
});

test("an array that is not on the heap is refused, as is one from before the heap grew", () => {
  const [old] = SINGLES.allocate([4]);
  assert.throws(() => cells.setScaled(old, 1, new Float32Array(4)), TypeError);
  SINGLES.allocate([SINGLES.buffer.byteLength]);
  assert.throws(() => cells.setScaled(old, 1, old), TypeError);
});

test("more memory than there is gets a sentence, and the heap goes on working", () => {
  assert.throws(() => SINGLES.allocate([2 ** 30]), /needs 4,295 MB of memory/);
  const [x] = SINGLES.allocate([3]);
  cells.setScaled(x.fill(2), 3, x, 1);
  assert.deepEqual([...x], [7, 7, 7]);
});
