/** A request to the server, and the two ways in which it can fail. */

import { _ } from "./text.js";

/** The request was understood, and the answer is no. The message is a sentence for the user. */
export class Refusal extends Error {
  /** @type {number | undefined} the index of the layer at fault */
  layer;
}

/** The server did not answer, or cannot just now: the same request may work later. */
export class Unreachable extends Error {}

export const RETRY_MS = 1000;
const PATIENCE_MS = 6000;
export const LONG_PATIENCE_MS = 120_000;

/**
 * @param {string} url
 * @param {object | Blob} [input]
 * @param {number} [patience]
 * @returns {Promise<ArrayBuffer>}
 */
export async function call(
  url,
  input,
  patience = input instanceof Blob ? LONG_PATIENCE_MS : PATIENCE_MS,
) {
  const response = await send(url, input, AbortSignal.timeout(patience));
  return response.arrayBuffer().catch(giveUp);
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
  const { body } = await send(url, input, signal);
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
 */
async function send(url, input, signal) {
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
  if (response.status > 500) throw new Unreachable(`HTTP ${response.status}`);
  const isProblem = response.headers.get("Content-Type") === "application/problem+json";
  const { detail, layer } = isProblem
    ? await response.json().catch(giveUp)
    : { detail: `HTTP ${response.status}`, layer: undefined };
  throw Object.assign(new Refusal(detail), { layer });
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
  if (error instanceof Refusal) return error.message;
  if (error instanceof Unreachable) return _("The server is not answering.");
  reportError(error);
  return _("Something went wrong in this page; reloading it may help.");
}
