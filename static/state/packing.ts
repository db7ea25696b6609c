/**
 * Data as text for a link: JSON, compressed with zlib, in URL-safe base64. The checksum of zlib shows
 * when a link has been damaged.
 */

import { track } from "../common/tasks.ts";

export async function pack(data: unknown): Promise<string> {
  const packed = new Blob([JSON.stringify(data)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await track(new Response(packed).arrayBuffer()));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Rejects if the text is damaged, or holds more than `room` bytes. */
export async function unpack(text: string, room: number): Promise<any> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const unpacked = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(capped(room));
  return track(new Response(unpacked).json());
}

/** Fails a stream that runs past `room` bytes: a short link can unpack to gigabytes. */
export function capped(room: number): TransformStream<Uint8Array, Uint8Array> {
  return new TransformStream({
    transform(chunk, controller) {
      room -= chunk.length;
      if (room < 0) throw new RangeError("Too much data");
      controller.enqueue(chunk);
    },
  });
}
