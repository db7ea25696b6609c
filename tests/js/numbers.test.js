import assert from "node:assert/strict";
import { test } from "node:test";
import { limitOf } from "../../static/common/colours.ts";
import { exact, marked, short } from "../../static/common/numbers.ts";
import {
  brief,
  decimal,
  distinctly,
  percent,
  roughly,
  share,
  twoFigures,
} from "../../static/common/text.ts";
import { pastedText, readNumber } from "../../static/components/input/typed.ts";

test("a number is shown whole, or marked as rounded", () => {
  const shown = [24.8125, 1 / 9, 100 / 3, 0.1 + 0.2, -12345.678].map(short);
  assert.deepEqual(shown, ["24.8125", "1/9", "≈33.33", "0.3", "≈−12345.68"]);
  assert.deepEqual([marked(Math.PI), exact(0.123456789)], ["≈3.142", "0.123456789"]);
  assert.equal(roughly(12.3456789), "≈12.35");
});

test("only zero is shown as 0, and no probability as 100%", () => {
  assert.deepEqual([0, 1e-5, -0.5].map(decimal), ["0", "1e−5", "−0.500"]);
  assert.deepEqual([-0.25, 12.34, 1234].map(brief), ["−.25", "12.3", "1.2e3"]);
  assert.equal(percent(0.99999), ">99.9%");
});

test("two figures stay short, however large or small the number", () => {
  const shown = [0, -0.123, 12_345, -1_234_567, 3e25, 1e-5].map(twoFigures);
  assert.deepEqual(shown, ["0", "−0.12", "12,000", "−1.2e6", "3e25", "1e−5"]);
});

test("a colour scale ends at two figures, and ignores what is not finite", () => {
  assert.deepEqual([limitOf([-123, Infinity, NaN]), limitOf([0]), limitOf([1], 20)], [130, 1, 20]);
});

test("a decimal comma is read, unless it may mark thousands", async () => {
  assert.deepEqual(await Promise.all(["2,5", " −1.5 ", "≈.33"].map(readNumber)), [2.5, -1.5, 0.33]);
  await assert.rejects(readNumber("2,500"), /decimals or thousands/);
});

test("a comma in a spreadsheet's one column is within a number", () => {
  const copied = (text, html = "<TABLE>") =>
    pastedText({ getData: (type) => (type === "text/html" ? html : text) });
  assert.equal(copied("1,5\r\n2,5E-03\r\n0,125\r\n"), "1.5\r\n2.5E-03\r\n0.125\r\n");
  assert.equal(copied("10,234\n2,500"), '"10,234"\n"2,500"');
  assert.equal(copied("1,2\n3,4", "<pre>"), "1,2\n3,4");
});

test("nearly all is not 100%, and a few are not 0%", () => {
  const shown = [0, 4, 5, 9994, 9995, 10_000].map((count) => share(count / 10_000));
  assert.deepEqual(shown, ["0.0%", "<0.1%", "0.1%", "99.9%", ">99.9%", "100.0%"]);
});

test("numbers that are compared get the figures that tell them apart", () => {
  assert.deepEqual(distinctly([2.5, 0.12345]), ["2.5", "0.123"]);
  assert.deepEqual(distinctly([12.341, 12.338]), ["12.341", "12.338"]);
  assert.deepEqual(distinctly([0.99988, 1]), ["0.9999", "1"]);
  assert.deepEqual(distinctly([1.2345671, 1.2345672]), ["1.23", "1.23"]);
});
