import assert from "node:assert/strict";
import { test } from "node:test";
import { newRun } from "../../static/engine/training/run.ts";
import { DIGITS } from "../../static/engine/training/running.ts";
import { networkSettings, USUAL } from "../../static/engine/training/settings.ts";
import { newId, noWork } from "../../static/engine/training/work.ts";
import { packed, unpacked } from "../../static/pages/train/file.ts";
import { withCopies, withFile } from "../../static/pages/train/joining.ts";
import {
  changesBetween,
  recordsOf,
  withChanges,
  withinLimits,
} from "../../static/pages/train/records.ts";
import { undo } from "../../static/pages/train/undo.ts";

const drawing = (level) => new Uint8Array(1024).fill(level);
const classOf = (name, ...levels) => ({ id: newId(), name, drawings: levels.map(drawing) });
const run = newRun({ ...USUAL, ...networkSettings("tiny") }, DIGITS);
const entryOf = (number, steps, classic) => ({
  id: newId(),
  number,
  isShown: true,
  classic,
  run: { ...run, steps },
});
const workOf = (own) => ({ ...noWork(), ...own });
const changes = (before, after) => changesBetween(recordsOf(before), recordsOf(after));
const drawn = ({ classes }) =>
  classes.map(({ name, drawings }) => [name, ...drawings.map(([level]) => level)]);
const listed = ({ entries }) => entries.map(({ number, run }) => [number, run.steps]);

/** What the database holds after two tabs have each changed `start`. */
const together = (start, one, other) =>
  withChanges(
    start,
    new Map([...changes(start, { ...start, ...one }), ...changes(start, { ...start, ...other })]),
  );

test("an action changes its own records alone, and a run that has not begun has none", () => {
  const [a, b] = [classOf("a", 1), classOf("b", 2)];
  const start = workOf({ classes: [a, b], entries: [entryOf(1, 5)] });
  const kinds = (own) =>
    [...changes(start, { ...start, ...own })].map(([key]) => key.split("/")[0]);
  assert.deepEqual(kinds({ classes: [{ ...a, name: "c" }, b] }), ["class"]);
  assert.deepEqual(kinds({ classes: [a, { ...b, drawings: [] }] }), ["drawing"]);
  assert.deepEqual(kinds({ entries: [...start.entries, entryOf(2, 0)] }), []);
  assert.deepEqual(kinds({ entries: [] }), ["run"]);
});

test("runs of one number both stay, an experiment keeps its order, and the current run stays current", () => {
  const other = entryOf(1, 9);
  const entries = [1, 2, 3].map((number) => entryOf(number, number, "rates"));
  const work = withChanges(
    workOf({ entries, current: 1 }),
    changes(noWork(), workOf({ entries: [other] })),
  );
  assert.equal(listed(work).join(" "), "1,9 2,1 3,2 4,3");
  assert.equal(work.current, 2);
});

test("a drawing outlasts the removal of its class in another tab", () => {
  const [a, b, c] = [classOf("a", 1), classOf("b", 2), classOf("c", 3)];
  const work = together(
    workOf({ classes: [a, b, c] }),
    { classes: [a, b] },
    { classes: [a, b, { ...c, drawings: [...c.drawings, drawing(4)] }] },
  );
  assert.equal(drawn(work).join(" "), "a,1 b,2 class 3,4");
});

test("whatever two tabs make together can be saved to a file and opened", async () => {
  const [a, b, c] = [classOf("a", 1), classOf("b", 2), classOf("c")];
  const start = workOf({ classes: [a, b, c] });
  const many = () => ({
    classes: [
      { ...a, drawings: Array.from({ length: 100 }, () => drawing(7)) },
      ...[..."defghijk"].map((letter) => classOf(letter.repeat(24))),
    ],
    entries: Array.from({ length: 30 }, (_, i) => entryOf(i + 1, 1)),
  });
  const few = together(start, { classes: [a, b] }, { classes: [a, c] });
  assert.equal(drawn(few).join(" "), "a,1 circle");
  for (const work of [few, withinLimits(together(start, many(), many()))]) {
    const opened = await unpacked(await packed(work));
    assert.deepEqual([drawn(opened), listed(opened)], [drawn(work), listed(work)]);
  }
});

test("a release's copies give each drawing and run once, under the latest names", () => {
  const copy = (names, levels, steps) =>
    workOf({
      classes: names.map((name, i) => classOf(name, ...levels[i])),
      entries: steps.map((count, i) => entryOf(i + 1, count)),
      current: steps.length,
    });
  const latest = copy(["ring", "x"], [[1, 1], [2]], [5, 5]);
  const older = copy(["o", "x", "y"], [[1], [2, 3], [4]], [5, 8]);
  const work = withCopies(noWork(), [latest, older, noWork()]);
  assert.equal(drawn(work).join(" "), "ring,1,1 x,2,3 y,4");
  assert.equal(listed(work).join(" "), "1,5 2,5 3,8");
  assert.equal(work.current, 2);
});

test("a file's experiment does not mix with one that is here, and too many runs are refused", () => {
  const work = workOf({ entries: [entryOf(1, 5, "overfitting")] });
  const { entries } = withFile(work, workOf({ entries: [entryOf(1, 7, "overfitting")] }));
  assert.deepEqual(
    entries.map(({ classic }) => classic),
    ["overfitting", undefined],
  );
  const full = workOf({ entries: Array.from({ length: 48 }, (_, i) => entryOf(i + 1, 9)) });
  assert.throws(() => withFile(work, full), /24 runs at most/);
});

test("undoing an opened file keeps its run if that has been trained since", () => {
  const before = workOf({ classes: [classOf("a", 1), classOf("b", 2)] });
  const classes = [classOf("c", 3), classOf("d", 4)];
  const after = withFile(before, workOf({ classes, entries: [entryOf(1, 5), entryOf(2, 6)] }));
  const [first, second] = after.entries;
  const bench = {
    work: { ...after, entries: [first, { ...second, run: { ...run, steps: 60 } }] },
    merge: (work) => Object.assign(bench, { work }),
  };
  undo(bench, before, after);
  assert.equal(drawn(bench.work).join(" "), "a,1 b,2");
  assert.deepEqual(listed(bench.work), [[2, 60]]);
});

const albumWith = (deletions, ...ids) => {
  const [first, second] = noWork().album.classes;
  const photos = ids.map((id) => ({ id, burst: id[0], bytes: Uint8Array.of(id.length) }));
  return { album: { classes: [{ ...first, photos }, second], deletions } };
};

test("a photo that one tab adds while another deletes all does not outlive the deletion", () => {
  const start = workOf(albumWith(0, "a"));
  const { album } = together(start, albumWith(1), albumWith(0, "a", "b"));
  assert.deepEqual(album, albumWith(1).album);
  const reverted = withChanges(workOf({ album }), changes(workOf({ album }), start));
  assert.deepEqual(reverted.album, album);
});

test("a saved file keeps each photo in its burst, and one without photos takes none away", async () => {
  const work = workOf(albumWith(3, "a", "aa", "bbb"));
  const { album } = withFile(workOf(albumWith(5)), await unpacked(await packed(work)));
  const [a, aa, bbb] = album.classes[0].photos;
  assert.deepEqual([...a.bytes, ...aa.bytes, ...bbb.bytes, album.deletions], [1, 2, 3, 5]);
  assert.ok(a.burst === aa.burst && a.burst !== bbb.burst);
  assert.equal(withFile(work, await unpacked(await packed(noWork()))).album, work.album);
});
