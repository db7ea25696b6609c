/** Reads the API's safetensors replies: a length, a JSON header, then the raw values. */

import type { Tensor } from "../common/arrays.ts";

type Entry = { dtype: string; shape: number[]; data_offsets: number[] };

type Coding = { scale: number; zero_point: number };

const AS_THEY_ARE = { scale: 1, zero_point: 0 };

/** Values that were sent as bytes come back on their own scale. */
export function readSafetensors(buffer: ArrayBuffer): {
  tensors: Map<string, Tensor>;
  metadata: Record<string, string>;
} {
  const length = Number(new DataView(buffer).getBigUint64(0, true));
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, length)));
  const { __metadata__: metadata = {}, ...entries } = header;
  const scales = JSON.parse(metadata.scales ?? "{}");
  const tensors = new Map();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries<Entry>(entries)) {
    const start = 8 + length + offsets[0];
    const size = offsets[1] - offsets[0];
    const values =
      dtype === "U8"
        ? widened(new Uint8Array(buffer, start, size), scales[name] ?? AS_THEY_ARE)
        : new Float32Array(buffer, start, size / 4);
    tensors.set(name, { shape, values });
  }
  return { tensors, metadata };
}

/** @param coding one for all, or one for each map */
function widened(bytes: Uint8Array, coding: Coding | Coding[]) {
  const codings = [coding].flat();
  const run = bytes.length / codings.length;
  const values = new Float32Array(bytes.length);
  codings.forEach(({ scale, zero_point: zero }, index) => {
    for (let i = index * run; i < (index + 1) * run; i++) values[i] = (bytes[i] - zero) * scale;
  });
  return values;
}
