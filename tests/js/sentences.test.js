/** A sentence agrees with the numbers that stand beside it. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { overfitting, READY_EXPERIMENTS } from "../../static/engine/training/experiments.ts";
import { hintFor } from "../../static/pages/explore/backward/hint.ts";
import { pool } from "../../static/pages/explore/kinds/pool.ts";

function hintAfter(...losses) {
  const backward = { shows: "values", steps: [{ rate: 0.001 }] };
  return hintFor(backward, { losses, isOwnStep: true }, true);
}

test("the loss is said to fall or rise only if the printed numbers do", () => {
  assert.match(hintAfter(12.341, 12.338), /loss fell/);
  assert.match(hintAfter(12.338, 12.341), /loss rose/);
  assert.match(hintAfter(1.2345672, 1.2345671), /too small to change the loss/);
  assert.match(hintAfter(1.2345671, 1.2345672), /too small to change the loss/);
  assert.match(hintAfter(1.0000002e-7, 1.0000001e-7), /sure and right/);
});

function runOf(training, heldOut, losses = [1]) {
  const curve = losses.map((loss, i) => ({
    seen: 100 * (i + 1),
    training: { accuracy: training },
    heldOut: { accuracy: heldOut, loss },
  }));
  return { curve, settings: {} };
}

test("overfitting is judged by the gap in accuracy, as well as by the held-out loss", () => {
  const verdict = (...given) => overfitting(runOf(...given))[1];
  assert.match(verdict(1, 0.54, [2.3, 1.6, 1.65]), /it is overfitting/);
  assert.match(verdict(1, 0.97, [2.3, 0.1, 0.2]), /rose to 0.2: it is overfitting/);
  assert.match(verdict(0.5, 0.5, [2.3, 0.5, 1.5]), /at 0.5, and then rose to 1.5\.$/);
  assert.match(verdict(0.98, 0.97, [2.3, 0.2, 0.1]), /not overfitting yet/);
});

test("a clear difference the other way is not called no difference", () => {
  const [, conclusion] = READY_EXPERIMENTS.augmentation.findings([runOf(1, 0.8), runOf(1, 0.6)]);
  assert.match(conclusion, /do not clearly show the usual effect/);
});

test("a pool that keeps its maps' size is not said to shrink them", () => {
  const caption = (stride) =>
    pool.caption({ mode: "max", shape: [4, 8, 8], window: { size: [3, 3], stride } });
  assert.match(caption([2, 2]), /shrink/);
  assert.doesNotMatch(caption([1, 1]), /shrink/);
});
