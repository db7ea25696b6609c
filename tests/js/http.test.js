import assert from "node:assert/strict";
import { afterEach, mock, test } from "node:test";
import { Busy, Refusal, reasonFor, Unreachable } from "../../static/common/errors.ts";
import { call, callWithProgress } from "../../static/common/http.ts";

afterEach(() => mock.reset());

const problem = (status, detail) =>
  Response.json({ detail }, { status, headers: { "Content-Type": "application/problem+json" } });

async function assertFails(request, Failure, words) {
  const error = await request.then(assert.fail, (thrown) => thrown);
  assert.equal(error.constructor, Failure);
  assert.match(reasonFor(error), words);
}

test("each status gets its own words", async () => {
  for (const [reply, Failure, words] of [
    ...[429, 502, 503].map((status) => [new Response("<html>", { status }), Busy, /is busy/]),
    ...[408, 504].map((status) => [new Response("<html>", { status }), Unreachable, /slow/]),
    [problem(503, "Stopping."), Busy, /^Stopping/],
    [problem(429, "Too many."), Busy, /^Too many/],
    [problem(422, "No."), Refusal, /^No\./],
    [problem(500, "A fault."), Refusal, /^A fault/],
    [new Response("", { status: 404 }), Refusal, /404/],
  ]) {
    mock.method(globalThis, "fetch", async () => reply);
    await assertFails(call("api"), Failure, words);
  }
});

test("only a server that cannot be reached is not answering", async () => {
  mock.method(globalThis, "fetch", () => Promise.reject(new TypeError()));
  await assertFails(call("api"), Unreachable, /not answering/);

  const late = new DOMException("", "TimeoutError");
  mock.method(AbortSignal, "timeout", () => AbortSignal.abort(late));
  await assertFails(call("api"), Unreachable, /slow/);
  const stalled = new ReadableStream({ pull: (stream) => stream.error(late) });
  mock.method(globalThis, "fetch", async () => new Response(stalled));
  await assertFails(call("api"), Unreachable, /slow/);

  mock.method(globalThis, "fetch", async () => new Response('{"progress":0.5}\n'));
  const progress = { signal: new AbortController().signal, report() {} };
  await assertFails(callWithProgress("api", {}, progress), Unreachable, /cut short/);
});
