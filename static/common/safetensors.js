/** Reads the API's safetensors replies: a length, a JSON header, then the raw values. */

/** @typedef {{shape: number[], values: Float32Array}} Tensor */

/**
 * @param {ArrayBuffer} buffer
 * @returns {{tensors: Map<string, Tensor>, metadata: Record<string, string>}}
 */
export function readSafetensors(buffer) {
  const length = Number(new DataView(buffer).getBigUint64(0, true));
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, length)));
  const { __metadata__: metadata = {}, ...entries } = header;
  const tensors = new Map();
  for (const [name, { shape, data_offsets: offsets }] of Object.entries(entries)) {
    const values = new Float32Array(buffer, 8 + length + offsets[0], (offsets[1] - offsets[0]) / 4);
    tensors.set(name, { shape, values });
  }
  return { tensors, metadata };
}
