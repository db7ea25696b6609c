/** A request to the server. Views do not make them; they ask an engine. */

import { Busy, NotLoaded, Refusal, Unreachable } from "./errors.ts";
import { host, notebook } from "./host.ts";
import { largeFile } from "./large-files.ts";
import { type Progress, retryWhileBusy, track } from "./tasks.ts";
import { _, language } from "./text.ts";

/** `integrity` is its hash. Only a large file states its `bytes`. */
type Described = { path: string; integrity: string; width: number; bytes?: number };
/** A model that the server has yet to load is described at the address `lookup`. */
export type DataFile = Described | { lookup: string };

/** The address of a file that lies beside the page's script, in `static/DIGEST/`. */
export const staticUrl = (name: string) => new URL(name, notebook?.script ?? import.meta.url).href;

/** @param path from the top of the site */
export const siteUrl = (path: string) => staticUrl(`../../${path}`);

const PATIENCE_MS = 6000;
const LONG_PATIENCE_MS = 120_000;
/** By route, for those that have lately been slow. */
const patiences: Map<string, number> = new Map();

/** @param isLong whether it may take minutes, and is worth waiting for */
export async function call(
  url: string,
  input?: object | Blob,
  isLong: boolean = input instanceof Blob,
): Promise<ArrayBuffer> {
  const [route] = url.split("?");
  const start = performance.now();
  const signal = AbortSignal.timeout(
    isLong ? LONG_PATIENCE_MS : (patiences.get(route) ?? PATIENCE_MS),
  );
  try {
    const once = async () => (await send(url, input, signal)).arrayBuffer().catch(giveUp(signal));
    return await track(isLong ? retryWhileBusy(once) : once());
  } finally {
    // A large model on a slow computer would otherwise never be waited for.
    const twice = Math.min(LONG_PATIENCE_MS, 2 * (performance.now() - start));
    if (twice > PATIENCE_MS) patiences.set(route, twice);
    else patiences.delete(route);
  }
}

/**
 * The browser refuses a copy that has another hash. If its cache holds one, a second try replaces it.
 */
export function download(file: DataFile) {
  const get = async (cache: RequestCache) => {
    const { path, integrity, width, bytes }: Described =
      "lookup" in file ? parse(await call(siteUrl(file.lookup), undefined, true)) : file;
    const signal = AbortSignal.timeout(LONG_PATIENCE_MS);
    const body =
      bytes && !notebook
        ? (await largeFile(siteUrl(path), integrity, bytes, cache)).stream()
        : (await host.fetch(siteUrl(path), { integrity, cache, signal })).body;
    const inflated = new Response(body?.pipeThrough(new DecompressionStream("deflate")));
    return unshuffled(new Uint8Array(await inflated.arrayBuffer()), width);
  };
  return track(
    get("default").catch(() => get("reload").catch(() => Promise.reject(new NotLoaded()))),
  );
}

/** To compress better, a file has the first bytes of all its numbers together, then the second. */
function unshuffled(planes: Uint8Array, width: number): ArrayBuffer {
  const bytes = new Uint8Array(planes.length);
  for (let first = 0, at = 0; first < width; first++)
    for (let i = first; i < bytes.length; i += width) bytes[i] = planes[at++];
  return bytes.buffer;
}

/**
 * For a route that can report its progress, as lines of JSON.
 * @param url with `progress=true`
 */
export async function callWithProgress(
  url: string,
  input: object | undefined,
  { report, signal }: Progress,
): Promise<any> {
  const { body } = await retryWhileBusy(() => send(url, input, signal));
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader; ) {
    const { value, done } = await reader.read().catch(giveUp(signal));
    if (done || signal.aborted) break;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const { progress, preview, result, detail } of lines.map((line) => JSON.parse(line))) {
      if (detail) throw new Refusal(detail);
      if (result) return result;
      report(progress, preview);
    }
  }
  throw new Unreachable(_("The server’s answer was cut short."));
}

async function send(
  url: string,
  input: object | Blob | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const headers: Record<string, string> = { "Accept-Language": language };
  const request: RequestInit = { headers, signal };
  if (input instanceof Blob) {
    // In a form, a file is taken for a picture whatever it holds.
    const form = new FormData();
    form.append("file", input, "picture");
    Object.assign(request, { method: "POST", body: form });
  } else if (input) {
    headers["Content-Type"] = "application/json";
    Object.assign(request, { method: "POST", body: JSON.stringify(input) });
  }
  const response = await host.fetch(url, request).catch(giveUp(signal));
  if (response.ok) return response;
  const failure = failureFor(response.status);
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    const { detail, layer } = await response.json().catch(giveUp(signal));
    if (detail && failure instanceof Busy) throw new Busy(detail);
    if (detail && failure instanceof Refusal) throw Object.assign(new Refusal(detail), { layer });
  }
  throw failure;
}

/** What a status means. A proxy sends no sentence of ours with it. */
function failureFor(status: number) {
  if (status === 429 || status === 503) return new Busy(_("The server is busy."));
  if (status === 502) return new Busy(_("The server is busy or restarting."));
  if (status === 408 || status === 504) return tooSlow();
  return status > 500 ? new Unreachable() : new Refusal(`HTTP ${status}`);
}

const tooSlow = () =>
  new Unreachable(
    notebook
      ? _("The notebook’s kernel does not answer. It cannot while a cell is running.")
      : _("The server is slow to answer, and may be busy."),
  );

const giveUp = (signal: AbortSignal) => (): never => {
  if (signal.reason?.name === "TimeoutError") throw tooSlow();
  throw new Unreachable(notebook && _("The kernel has stopped. Run this view’s cell again."));
};

export function parse(body: ArrayBuffer): any {
  return JSON.parse(new TextDecoder().decode(body));
}
