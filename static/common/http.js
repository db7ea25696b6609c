/** A request to the server, and the two ways in which it can fail. */

import { _ } from "./text.js";

/** The request was understood, and the answer is no. The message is a sentence for the user. */
export class Refusal extends Error {
  /** @type {number | undefined} the index of the layer at fault */
  layer;
}

/** The server did not answer, or cannot just now: the same request may work later. */
export class Unreachable extends Error {}

/** The server has too much slow work waiting. The message is its own sentence. */
export class Busy extends Unreachable {}

/** Uneven, so that a whole class does not try again at the same moment. */
export const retryDelay = () => 700 + 600 * Math.random();

const PATIENCE_MS = 6000;
const LONG_PATIENCE_MS = 120_000;
/** How often a request that nothing else would repeat is sent again to a busy server. */
const RETRIES = 4;

/** @type {Map<string, number>} by route, for those that have lately been slow */
const patiences = new Map();

/**
 * @param {string} url
 * @param {object | Blob} [input]
 * @param {boolean} [isLong] whether it may take minutes, and is worth waiting for
 * @returns {Promise<ArrayBuffer>}
 */
export async function call(url, input, isLong = input instanceof Blob) {
  const [[route], start] = [url.split("?"), performance.now()];
  const signal = AbortSignal.timeout(
    isLong ? LONG_PATIENCE_MS : (patiences.get(route) ?? PATIENCE_MS),
  );
  try {
    const response = await send(url, input, signal, isLong ? RETRIES : 0);
    return await response.arrayBuffer().catch(giveUp);
  } finally {
    // A large model on a slow computer would otherwise never be waited for.
    const twice = Math.min(LONG_PATIENCE_MS, 2 * (performance.now() - start));
    if (twice > PATIENCE_MS) patiences.set(route, twice);
    else patiences.delete(route);
  }
}

/**
 * For a route that can report its progress, as lines of JSON.
 * @param {string} url with `progress=true`
 * @param {object} input
 * @param {(share: number) => void} report
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function follow(url, input, report, signal) {
  const { body } = await send(url, input, signal, RETRIES);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader; ) {
    const { value, done } = await reader.read().catch(giveUp);
    if (done) break;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const { progress, result, detail } of lines.map((line) => JSON.parse(line))) {
      if (detail) throw new Refusal(detail);
      if (result) return result;
      report(progress);
    }
  }
  throw new Unreachable("Cut short");
}

/**
 * @param {string} url
 * @param {object | Blob | undefined} input
 * @param {AbortSignal} signal
 * @param {number} retries
 * @returns {Promise<Response>}
 */
async function send(url, input, signal, retries) {
  /** @type {Record<string, string>} */
  const headers = { "Accept-Language": document.documentElement.lang };
  /** @type {RequestInit} */
  const request = { headers, signal };
  if (input instanceof Blob) {
    // In a form, a file is taken for a picture whatever it holds.
    const form = new FormData();
    form.append("file", input, "picture");
    Object.assign(request, { method: "POST", body: form });
  } else if (input) {
    headers["Content-Type"] = "application/json";
    Object.assign(request, { method: "POST", body: JSON.stringify(input) });
  }
  const response = await fetch(url, request).catch(giveUp);
  if (response.ok) return response;
  const isProblem = response.headers.get("Content-Type") === "application/problem+json";
  if (response.status > 500 && !isProblem) throw new Unreachable(`HTTP ${response.status}`);
  const { detail, layer } = isProblem
    ? await response.json().catch(giveUp)
    : { detail: `HTTP ${response.status}`, layer: undefined };
  if (response.status !== 503) throw Object.assign(new Refusal(detail), { layer });
  if (!retries) throw new Busy(detail);
  await new Promise((resolve) => setTimeout(resolve, retryDelay() * 2 ** (RETRIES - retries)));
  return send(url, input, signal, retries - 1);
}

/**
 * @param {unknown} cause
 * @returns {never}
 */
function giveUp(cause) {
  throw new Unreachable("No reply", { cause });
}

/**
 * @param {ArrayBuffer} body
 * @returns {any}
 */
export function parse(body) {
  return JSON.parse(new TextDecoder().decode(body));
}

/** @param {unknown} error */
export function reasonFor(error) {
  if (error instanceof Refusal || error instanceof Busy) return error.message;
  if (error instanceof Unreachable) return _("The server is not answering.");
  reportError(error);
  return _("Something went wrong in this page; reloading it may help.");
}
