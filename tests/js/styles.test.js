import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { STATIC, sources } from "./sources.js";

const textOf = (name) => readFileSync(new URL(name, STATIC), "utf8").replace(/\/\*.*?\*\//gs, "");
const sheets = sources.filter((name) => name.endsWith(".css"));

/** The pattern's first group, wherever it matches, with the sheet's name. */
function found(pattern, names = sheets) {
  const all = names.flatMap((name) =>
    [...textOf(name).matchAll(pattern)].map(([, value]) => ({ name, value })),
  );
  assert.ok(all.length, `Nothing matches ${pattern}`);
  return all;
}

test("media queries use three widths", () => {
  const widths = found(/@media([^{]+)/g)
    .flatMap(({ value }) => value.match(/\([^)]*width[^)]*\)/g) ?? [])
    .flatMap((condition) => condition.match(/[\d.]+[a-z]+/g));
  assert.deepEqual(new Set(widths), new Set(["640px", "1000px", "1240px"]));
});

test("a font size is on the scale, or is computed from a box", () => {
  const onScale = /^(var\(--text-[\w-]+\)|0|inherit)(\s*\/|$)/;
  const fromBox = /\d(cq|s?v)[wh]\b|var\(--(fit|cell|type)\b/;
  const bounded = /^max\(var\(--text-[\w-]+\), var\(--text-[\w-]+\)\)$/;
  // The diagram's sizes are in the units of its viewBox.
  const names = sheets.filter((name) => name !== "components/diagram/diagram.css");
  const isOff = ({ value }) => ![onScale, fromBox, bounded].some((form) => form.test(value));
  assert.deepEqual(found(/\sfont(?:-size)?:\s+([^;]+)/g, names).filter(isOff), []);
});

test("every step that is used is on its scale", () => {
  const steps = found(/(--[\w-]+):/g, ["styles/tokens.css"]).map(({ value }) => value);
  const used = found(/var\((--(?:text|space|radius)-[\w-]+)/g);
  assert.deepEqual(
    used.filter(({ value }) => !steps.includes(value)),
    [],
  );
});
