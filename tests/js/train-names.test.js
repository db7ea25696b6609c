/** The names of runs, and of classes in the projection. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { spread } from "../../static/components/spread.ts";
import { conv, pool } from "../../static/engine/stack/layers.ts";
import { NETWORKS, USUAL } from "../../static/engine/training/settings.ts";
import { describe } from "../../static/pages/train/names.ts";

const RELU = { kind: "relu" };
const edited = (...layers) => ({ ...USUAL, layers });
const namesOf = (...all) => all.map((settings) => describe(settings, all));

test("an edited network is named by the first layer in which it differs", () => {
  assert.deepEqual(namesOf(edited(conv(4, 3), RELU), edited(conv(4, [3, 5]), RELU), USUAL), [
    "Your network · Layer 0: Kernel size 3",
    "Your network · Layer 0: Kernel size 3×5",
    "LeNet",
  ]);
  assert.deepEqual(namesOf(edited(conv(4, 3)), USUAL), ["Your network", "LeNet"]);
});

test("a name tells of the activation, the first weights and a missing skip", () => {
  const block = { kind: "residual", kernel: 3 };
  assert.deepEqual(namesOf(USUAL, { ...USUAL, activation: "tanh", initialisation: "zeros" }), [
    "LeNet · ReLU · Initialisation: LeCun",
    "LeNet · Tanh · Initialisation: All zeros",
  ]);
  const stacks = [edited(block), edited({ ...block, skip: false }), edited(RELU)];
  const names = namesOf(...stacks.map((one) => ({ ...one, activation: "sigmoid" })));
  assert.deepEqual(
    names.map((name) => name.split(": ")[1]),
    ["Residual block", "Plain block", "Sigmoid"],
  );
});

test("no two networks share a name, even if they have as many parameters", () => {
  const layers = [conv(4, 3), conv(5, 3), conv(4, 3, 1, "same"), RELU, pool(2), pool(2, 1)];
  const stacks = layers.flatMap((first) => [[first], ...layers.map((next) => [first, next])]);
  const all = [[], ...stacks].map((stack) => edited(...stack));
  const longer = edited(...NETWORKS.frozen.layers, RELU);
  all.push(longer, { ...longer, frozen: true });
  assert.equal(new Set(namesOf(...all)).size, all.length);
  for (const [i, one] of all.entries())
    for (const other of all.slice(0, i)) assert.notEqual(...namesOf(one, other));
});

test("the names of classes that lie together stay in the box, each on its own line", () => {
  const names = [..."abcdefghij"].map((name) => ({ name, x: 295, y: 4 }));
  const placed = spread(names, () => 200, [300, 240], 12);
  assert.deepEqual(new Set(placed.map(({ x }) => x)), new Set([200]));
  const ys = placed.map(({ y }) => y).sort((a, b) => a - b);
  assert.ok(ys[0] >= 6 && ys.at(-1) <= 234);
  assert.ok(ys.slice(1).every((y, i) => y - ys[i] >= 12));
});
