import assert from "node:assert/strict";
import { test } from "node:test";
import { pending } from "../../static/common/tasks.ts";
import { DETAILS } from "../../static/pages/explore/space/detail.ts";
import { Frames } from "../../static/pages/explore/space/frames.ts";

/** A browser whose clock the test moves. `costs` are the milliseconds of each detail. */
function browser(context, costs) {
  const world = { costs, drawn: [], isHeld: false, isNew: true };
  let time = 0;
  let waiting = null;
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(performance, "now", () => time);
  globalThis.requestAnimationFrame = (callback) => {
    waiting = callback;
    return 1;
  };
  const draw = (detail) => {
    world.drawn.push(DETAILS.indexOf(detail));
    return world.isNew;
  };
  const frames = new Frames(draw, () => world.isHeld);
  const tick = () => {
    const callback = waiting;
    const before = world.drawn.length;
    waiting = null;
    callback?.();
    const hasCost = world.drawn.length > before && world.isNew;
    const passed = hasCost ? world.costs[world.drawn.at(-1)] : 16;
    time += passed;
    context.mock.timers.tick(passed);
  };
  /** One change in each frame, and then a long wait. Returns the details that were drawn. */
  world.play = (change, count) => {
    for (let i = 0; i < count; i++) {
      frames.request(change);
      tick();
    }
    for (let i = 0; i < 100; i++) tick();
    world.isQuiet = !waiting && !pending.has(frames);
    return world.drawn.splice(0).join("");
  };
  return world;
}

for (const [machine, costs, first, second] of [
  ["a graphics card", [16, 16, 16], "000000", "000000"],
  ["a screen that saves power", [33, 33, 33], "000000", "000000"],
  ["a quick processor", [140, 30, 16], "0011110", "1111110"],
  ["a slow processor", [900, 90, 50], "0011220", "1122220"],
]) {
  test(`with ${machine}, a move has the most detail that keeps up, and rest has all`, (context) => {
    const world = browser(context, costs);
    assert.equal(world.play("move", 6), first);
    assert.equal(world.play("move", 6), second);
    assert.ok(world.isQuiet);
  });
}

test("full detail comes back once the machine is quick again", (context) => {
  const world = browser(context, [140, 16, 16]);
  world.play("move", 4);
  world.costs = [16, 16, 16];
  assert.equal(world.play("move", 2), "110");
  assert.equal(world.play("move", 2), "00");
});

test("one slow frame drops no detail", (context) => {
  const world = browser(context, [140, 16, 16]);
  world.play("step", 1);
  world.costs = [16, 16, 16];
  assert.equal(world.play("move", 3), "000");
});

test("a lone step is drawn in full, and steps that follow closely are a move", (context) => {
  const world = browser(context, [140, 16, 16]);
  world.play("move", 4);
  assert.equal(world.play("step", 1), "0");
  assert.equal(world.play("step", 4), "01110");
});

test("pointing keeps the detail, and its cheap frames do not pass for quick ones", (context) => {
  const world = browser(context, [140, 16, 16]);
  world.play("move", 4);
  world.isNew = false;
  assert.equal(world.play("mark", 3), "000");
  world.isNew = true;
  assert.equal(world.play("move", 1), "10");
});

test("a view that is held is not at rest", (context) => {
  const world = browser(context, [140, 16, 16]);
  world.isHeld = true;
  assert.equal(world.play("move", 4), "0011");
  world.isHeld = false;
  assert.equal(world.play("move", 0), "0");
  assert.ok(world.isQuiet);
});
