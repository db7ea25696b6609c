import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { STATIC, sources } from "./sources.js";

/** A folder may import from those before it. */
const ORDER = ["common", "state", "engine", "components", "pages", "export", "notebook"];

const scripts = sources.filter((name) => name.endsWith(".ts"));
const textOf = (name) => readFileSync(new URL(name, STATIC), "utf8");
const imports = scripts.flatMap((from) =>
  [...textOf(from).matchAll(/\b(?:from |import |import\()"(\.[^"]+)"/g)].map(([, path]) => [
    from,
    posix.join(from, "..", path),
  ]),
);
const rank = (name) => ORDER.indexOf(name.split("/")[0]);

test("imports point one way", () => {
  assert.ok(imports.length > scripts.length);
  assert.deepEqual(
    imports.filter(([from, to]) => rank(to) < 0 || rank(to) > rank(from)),
    [],
  );
});

test("no page imports another", () => {
  const pageOf = (name) => name.match(/^pages\/([^/]+)\//)?.[1];
  const crosses = ([from, to]) => pageOf(from) && pageOf(to) && pageOf(from) !== pageOf(to);
  assert.deepEqual(imports.filter(crosses), []);
});

test("no files import each other in a ring, even for types", () => {
  // Drop the imports of files that import nothing, until only those that lead to a ring are left.
  let left = imports;
  for (let count; count !== left.length; ) {
    count = left.length;
    const importers = new Set(left.map(([from]) => from));
    left = left.filter(([, to]) => importers.has(to));
  }
  assert.deepEqual(left, []);
});

test("views reach the server through the engine alone", () => {
  const isDirect = ([from, to]) =>
    rank(from) > ORDER.indexOf("engine") && /common\/http|engine\/server/.test(to);
  assert.deepEqual(imports.filter(isDirect), []);
});

test("the engine loads without a page", async () => {
  const { engineFor } = await import("../../static/engine/engine.ts");
  assert.equal(await engineFor("a b").sampleUrl("x"), "api/v1/models/a%20b/samples/x");
});
