import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { Busy, Refusal, Unreachable } from "../../static/common/errors.ts";
import { LatestTask, pending, retryWhileBusy } from "../../static/common/tasks.ts";

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout", "Date"], now: 1 });
  mock.method(performance, "now", Date.now);
});
afterEach(() => mock.reset());

async function pass(milliseconds) {
  await new Promise(setImmediate);
  mock.timers.tick(milliseconds);
  await new Promise(setImmediate);
}

/** Its jobs end when the test says so. */
function watched() {
  const [task, started, failures] = [new LatestTask(), [], []];
  const run = (name, delay) =>
    task.run(
      (signal) => new Promise((resolve, reject) => started.push({ name, signal, resolve, reject })),
      (error) => failures.push(error),
      delay,
    );
  return { task, run, started, failures, names: () => started.map(({ name }) => name).join("") };
}

test("one job runs at a time, and of those that wait the newest wins", async () => {
  const { task, run, started, names } = watched();
  for (const name of "abc") run(name);
  assert.equal(names(), "a");
  started[0].resolve();
  await pass(0);
  assert.deepEqual([names(), pending.has(task)], ["ac", true]);
  started[1].resolve();
  await pass(0);
  assert.deepEqual([task.isBusy, pending.has(task)], [false, false]);
});

test("a stream of delayed jobs does not put the start off", async () => {
  const { run, names } = watched();
  run("a", 100);
  await pass(60);
  run("b", 100);
  assert.equal(names(), "");
  await pass(40);
  assert.equal(names(), "b");
});

test("a lost job is tried again after a pause, unless a newer one has come", async () => {
  const { task, run, started, failures, names } = watched();
  run("a");
  started[0].reject(new Unreachable());
  await pass(600);
  assert.deepEqual([names(), failures.length, pending.has(task)], ["a", 1, false]);
  await pass(700);
  started[1].reject(new Busy());
  await pass(0);
  run("b");
  assert.deepEqual([names(), pending.has(task)], ["aa", true]);
  await pass(1300);
  assert.equal(names(), "aab");
});

test("a refused job is not tried again", async () => {
  const { task, run, started, failures, names } = watched();
  run("a");
  started[0].reject(new Refusal("No."));
  await pass(10_000);
  assert.deepEqual([names(), failures[0].message, task.isBusy], ["a", "No.", false]);
});

test("a cancelled job is aborted, reports nothing, and holds up no other", async () => {
  const { task, run, started, failures, names } = watched();
  run("a");
  run("b");
  task.cancel();
  run("c");
  started[0].reject(new Unreachable());
  await pass(10_000);
  assert.deepEqual([names(), started[0].signal.aborted, failures], ["ac", true, []]);
  assert.ok(task.isBusy);
});

test("a busy server is asked five times in all, and a lost one once", async () => {
  for (const [Failure, count] of [
    [Busy, 5],
    [Unreachable, 1],
  ]) {
    const request = mock.fn(() => Promise.reject(new Failure()));
    const refused = assert.rejects(retryWhileBusy(request), Failure);
    for (let i = 0; i < 5; i++) await pass(20_000);
    await refused;
    assert.equal(request.mock.callCount(), count);
  }
});
