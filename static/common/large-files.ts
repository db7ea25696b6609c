/** A file of many megabytes. It comes with progress, and the browser keeps it for the next visit. */

import { signal } from "@preact/signals-core";
import { host } from "./host.ts";

/** In bytes, while such a file is coming. */
export const downloadProgress = signal<{ done: number; total: number } | null>(null);

const CACHE = "convscope large files";
/** A slow download goes on for as long as something comes. */
const SILENCE_MS = 60_000;

/**
 * Rejects unless the file has that hash.
 * @param cache "reload" passes over every kept copy
 */
export async function largeFile(
  url: string,
  integrity: string,
  total: number,
  cache: RequestCache,
) {
  // Over plain HTTP there is no such store, and the browser's own cache keeps the file.
  const store = await globalThis.caches?.open(CACHE).catch(() => undefined);
  const kept = cache === "reload" ? undefined : await (await store?.match(url))?.blob();
  const file = await checked(kept ?? (await received(url, total, cache)), integrity);
  if (store && !kept) await keep(store, url, file).catch(() => {}); // It may be full.
  return file;
}

async function received(url: string, total: number, cache: RequestCache): Promise<Blob> {
  const control = new AbortController();
  const wait = () => setTimeout(() => control.abort(), SILENCE_MS);
  let timer = wait();
  let done = 0;
  const counting = new TransformStream({
    transform(chunk, next) {
      clearTimeout(timer);
      timer = wait();
      done += chunk.length;
      downloadProgress.value = { done, total };
      next.enqueue(chunk);
    },
  });
  try {
    const { body } = await host.fetch(url, { cache, signal: control.signal });
    return await new Response(body?.pipeThrough(counting)).blob();
  } finally {
    clearTimeout(timer);
    downloadProgress.value = null;
  }
}

/** A request with a hash shows no progress, and plain HTTP has no `crypto.subtle`. So the copy is asked for. */
async function checked(file: Blob, integrity: string): Promise<Blob> {
  const address = URL.createObjectURL(file);
  await host.fetch(address, { integrity }).finally(() => URL.revokeObjectURL(address));
  return file;
}

/** It takes the place of any other version, whose name differs only in its hash. */
async function keep(store: Cache, url: string, file: Blob) {
  const stemOf = (address: string) => address.replace(/\.\w+\.zlib$/, "");
  for (const other of await store.keys())
    if (stemOf(other.url) === stemOf(url)) await store.delete(other);
  await store.put(url, new Response(file));
}
