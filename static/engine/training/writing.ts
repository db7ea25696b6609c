/** Writes the safetensors format: a length, a JSON header, then the raw values. */

/** @param metadata each entry is stored as JSON text */
export function safetensorsOf(
  tensors: Iterable<
    [string, { shape: number[]; values: Float32Array | Float64Array | Uint8Array }]
  >,
  metadata: Record<string, unknown> = {},
) {
  const texts = Object.entries(metadata).map(([key, value]) => [key, JSON.stringify(value)]);
  const header: Record<string, object> = texts.length
    ? { __metadata__: Object.fromEntries(texts) }
    : {};
  const parts = [];
  let end = 0;
  // Floats must start at a multiple of four bytes, so they go first.
  const ordered = [...tensors].sort(
    ([, a], [, b]) => b.values.BYTES_PER_ELEMENT - a.values.BYTES_PER_ELEMENT,
  );
  for (const [name, { shape, values }] of ordered) {
    const dtype = values instanceof Uint8Array ? "U8" : "F32";
    header[name] = { dtype, shape, data_offsets: [end, end + values.byteLength] };
    parts.push(values as BlobPart);
    end += values.byteLength;
  }
  const text = new TextEncoder().encode(JSON.stringify(header));
  const padding = " ".repeat((8 - (text.length % 8)) % 8);
  return new Blob([
    BigUint64Array.of(BigInt(text.length + padding.length)),
    text,
    padding,
    ...parts,
  ]);
}
