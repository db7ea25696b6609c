import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../../static/common/errors.ts";
import { fetched } from "../../static/state/fetched.ts";
import * as fields from "../../static/state/fields.ts";
import { fieldsOf, writeLink } from "../../static/state/fragment.ts";
import { Store, watch } from "../../static/state/store.ts";
import { backTo, UndoHistory } from "../../static/state/undo.ts";

const stored = new Map();
Object.defineProperty(globalThis, "sessionStorage", {
  value: { getItem: (key) => stored.get(key), setItem: (key, text) => stored.set(key, text) },
});

test("listeners hear each change in order, and what one changes is told afterwards", () => {
  const store = new Store({ n: 0 });
  const heard = [];
  store.subscribe(({ n }, before, gesture) => heard.push(`first ${before.n}>${n} ${gesture}`));
  store.subscribe(({ n }) => {
    heard.push(`second ${n}`);
    if (n === 1) store.update({ n: 2 });
  });
  store.update({ n: 1 }, "drag");
  assert.deepEqual(heard, ["first 0>1 drag", "second 1", "first 1>2 undefined", "second 2"]);
});

test("a reader of one part does not hear of the others", () => {
  const store = new Store({ a: 0, b: 0 });
  let reads = 0;
  const heard = [];
  const read = () => {
    reads++;
    return store.get("a");
  };
  watch(read, (...change) => heard.push(change));
  const before = reads;
  store.update({ b: 1 });
  assert.equal(reads, before);
  store.update({ a: 5 });
  assert.deepEqual(heard, [[5, 0]]);
});

const table = {
  size: fields.choiceField("size", [3, 5], 3),
  presenting: fields.PRESENTING,
  name: {
    ...fields.textField("name", "", (text) => /^[a-z]+$/.exec(text)?.[0]),
    saved: { key: "name", isWork: Boolean },
  },
};
const read = (link, arrival) => fields.readState(table, fieldsOf(link), arrival);
const USUAL = { size: 3, presenting: false, name: "" };

test("a table leaves usual values out of a link, and reads the rest back", async () => {
  const state = { size: 5, presenting: true, name: "ring" };
  assert.equal(writeLink(await fields.writeState(table, USUAL)), "v=1");
  assert.equal(writeLink(await fields.writeState(table, state)), "size=5&present=1&name=ring&v=1");
  assert.deepEqual(await read("size=5&present=1&name=ring&v=1"), state);
  assert.deepEqual(await read("size=4&name=ring&v=1"), { ...USUAL, name: "ring" });
});

test("saved work fills in what a link leaves out, and is checked as a link is", async () => {
  const nameIn = async (link, usesWork, isOpening) =>
    (await read(link, { usesWork, isOpening })).name;
  stored.set("convscope 1 name", '"mine"');
  assert.equal(await nameIn("", true, true), "mine");
  assert.equal(await nameIn("", false, true), "");
  assert.equal(await nameIn("name=theirs&v=1", true, true), "theirs");
  stored.set("convscope 1 name", '"<b>"');
  assert.equal(await nameIn("", true, true), "");

  // After a reload, what this page saved is newer than its address.
  fields.saveChanges(table, { ...USUAL, name: "newer" }, USUAL);
  assert.equal(await nameIn("name=older&v=1", false, true), "newer");
  assert.equal(await nameIn("name=older&v=1", false, false), "older");
});

function editable() {
  const own = { history: new UndoHistory(), text: "" };
  const set = (text) => (own.text = text);
  own.type = (letter) => {
    own.history.add(backTo(own.text, () => own.text, set));
    own.text += letter;
  };
  own.after = (actions) =>
    actions.split(" ").map((action) => {
      own.history[action]();
      return own.text;
    });
  return own;
}

test("Redo does again what Undo took back, until there is a new action", () => {
  const { type, after, history } = editable();
  for (const letter of "abc") type(letter);
  assert.deepEqual(after("undo undo redo redo redo undo"), ["ab", "a", "ab", "abc", "abc", "ab"]);
  type("x");
  assert.equal(history.canRedo, false);
  assert.deepEqual(after("redo undo undo undo undo"), ["abx", "ab", "a", "", ""]);
});

test("joined actions go and come back together", () => {
  const { type, after, history } = editable();
  for (const letter of "abc") type(letter);
  history.join();
  assert.deepEqual(after("undo redo undo undo"), ["a", "abc", "a", ""]);
});

test("a costly answer outlasts a pause, and the failure of a question that was given up", async () => {
  const store = new Store({ question: "a" });
  const asked = [];
  const ask = (name) => new Promise((resolve, reject) => asked.push({ name, resolve, reject }));
  const answer = fetched(() => store.get("question"), ask, { isCostly: true });
  asked[0].resolve("A");
  await new Promise(setImmediate);
  for (const question of [null, "b"]) {
    store.update({ question });
    assert.equal(answer.value.value, undefined);
    store.update({ question: "a" });
  }
  asked[1].reject(new Refusal("No"));
  await new Promise(setImmediate);
  assert.equal(answer.value.value, "A");
  assert.equal(asked.map(({ name }) => name).join(), "a,b");
});
