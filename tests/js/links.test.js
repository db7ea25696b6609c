import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { toRows, toStrokes } from "../../static/components/input/pad/ink.ts";
import { editFields, readEdits } from "../../static/pages/explore/edits/link.ts";
import { Fields, troubleWith, writeFields } from "../../static/state/fragment.ts";
import { pack, unpack } from "../../static/state/packing.ts";

const packed = (data) => deflateSync(JSON.stringify(data)).toString("base64url");
const LIMITS = { strokes: 2, points: 4, coordinate: 1000, width: 280, edits: 9, value: 1e6 };
const wiring = {
  layers: [
    { name: "conv1", kind: "conv", weight_shape: [6, 1, 5, 5] },
    { name: "pool1", kind: "pool" },
  ],
};

test("packed data is JSON in zlib, and cannot unpack past its room", async () => {
  const data = { text: "卷积", rows: [[1.5, -2]] };
  assert.deepEqual(JSON.parse(inflateSync(Buffer.from(await pack(data), "base64url"))), data);
  assert.deepEqual(await unpack(packed(data), 100), data);
  await assert.rejects(unpack(packed(data), 10));
  await assert.rejects(unpack(packed(data).slice(0, -3), 100));
});

test("a link says when it is cut short, damaged or newer", () => {
  const link = writeFields({ view: "3d", unit: "1,2", hide: false }, 1);
  assert.equal(link, "view=3d&unit=1,2&v=1");
  assert.match(troubleWith(new Fields(link.slice(0, -4), 1).faults), /cut short/);
  assert.match(troubleWith(new Fields("view=3d&v=2", 1).faults), /newer convscope/);
  const fields = new Fields(link, 1);
  assert.equal(fields.choice("view", ["flat", "3d"]), "3d");
  assert.match(troubleWith(fields.faults), /damaged \(unit\)/);
});

test("strokes are steps in tenths, and too much or broken ink is refused", () => {
  const strokes = [
    {
      points: [
        [70, 60],
        [120.5, 230],
      ],
      width: 20,
      erase: false,
    },
  ];
  assert.deepEqual(toRows(strokes), [[20, 0, 700, 600, 505, 1700]]);
  assert.deepEqual(toStrokes(toRows(strokes), LIMITS), strokes);
  for (const rows of [[[20, 0, 7]], [[0, 0, 7, 7]], [[20, 0, 1e5, 7]], Array(3).fill([1, 0, 0, 0])])
    assert.throws(() => toStrokes(rows, LIMITS), RangeError);
});

test("edits come back from their link", async () => {
  const edits = [
    { layer: "conv1", filter: 1, off: true, weight: Array(25).fill(0.5) },
    { layer: "conv1", filter: 5, off: true, weight: null },
  ];
  const fields = new Fields(writeFields(await editFields(edits), 1), 1);
  assert.deepEqual(await readEdits(fields, wiring, LIMITS), edits);
});

test("edits of the wrong shape in a link are named and left out", async () => {
  for (const [field, text] of [
    ["off", "conv1,6"],
    ["off", "pool1,0"],
    ["weights", packed([["conv1", 0, Array(9).fill(1)]])],
    ["weights", packed([["conv1", 0, Array(25).fill("1")]])],
    ["weights", packed({ conv1: 0 })],
  ]) {
    const fields = new Fields(`${field}=${text}&v=1`, 1);
    assert.deepEqual(await readEdits(fields, wiring, LIMITS), []);
    assert.ok(troubleWith(fields.faults).includes(`damaged (${field})`));
  }
});

test("a frame's kind and a theme are no damage, and every link from the page keeps them", (t) => {
  t.after(() => delete globalThis.location);
  for (const own of ["embed=bare", "theme=dark", "embed=1&theme=light"]) {
    for (const link of [own, `v=1&${own}`])
      assert.equal(troubleWith(new Fields(link, 1).faults), "");
    globalThis.location = { hash: `#${own}&view=flat` };
    assert.equal(writeFields({ view: "3d" }, 1), `view=3d&${own}&v=1`);
  }
  globalThis.location = { hash: "#embed=2&theme=blue&v=1" };
  assert.match(troubleWith(new Fields(location.hash.slice(1), 1).faults), /\(embed, theme\)/);
  assert.equal(writeFields({}, 1), "v=1");
});
