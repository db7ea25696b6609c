/** The kernels, and the memory that they work in. They can reach no array outside it. */

import { sum } from "../../common/arrays.ts";
import { NeedsSimd, Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { F32, F64 } from "./compiled.ts";

export type Numbers = Float32Array | Float64Array;

/** Their arguments are described in `simd`. */
type Kernels = Record<string, (...given: number[]) => number> & {
  memory: WebAssembly.Memory;
  WINDOW: WebAssembly.Global;
};

const PAGE = 65_536;
/** Arrays begin here, after the kernels' own data. */
const START = 4096;
/** Arrays begin at the start of a cache line. As much is left free at the end, for reading past a row. */
const LINE = 64;
/** The kernels' addresses are signed integers. */
const MOST_BYTES = 2 ** 31 - PAGE;

export function requireSimd() {
  if (!globalThis.WebAssembly?.validate(F32)) throw new NeedsSimd();
}

class Heap<Kind extends Numbers> {
  kernels!: Kernels;
  /** Where the window's settings go. */
  window!: Int32Array;
  buffer: ArrayBuffer | undefined;

  #code;
  #Kind;

  constructor(
    code: BufferSource,
    kind: {
      new (buffer: ArrayBuffer, at: number, length: number): Kind;
      BYTES_PER_ELEMENT: number;
    },
  ) {
    this.#code = code;
    this.#Kind = kind;
  }

  /** The arrays take the place of all earlier ones, and hold whatever those left. */
  allocate(lengths: number[]): Kind[] {
    const sizes = lengths.map((n) => LINE * Math.ceil((n * this.#Kind.BYTES_PER_ELEMENT) / LINE));
    const buffer = this.#grownTo(START + sum(sizes) + LINE);
    let end = START;
    return lengths.map((length, i) => {
      end += sizes[i];
      return new this.#Kind(buffer, end - sizes[i], length);
    });
  }

  #grownTo(bytes: number): ArrayBuffer {
    if (!this.kernels) {
      requireSimd();
      this.kernels = new WebAssembly.Instance(new WebAssembly.Module(this.#code))
        .exports as Kernels;
    }
    const { memory, WINDOW } = this.kernels;
    const lacking = bytes - memory.buffer.byteLength;
    try {
      if (bytes > MOST_BYTES) throw new RangeError();
      if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE));
    } catch {
      const size = Math.ceil(bytes / 1e6);
      throw new Refusal(
        _("This needs %(size)s MB of memory, which the browser does not give the page.", { size }),
      );
    }
    this.window = new Int32Array(memory.buffer, WINDOW.value, 12);
    this.buffer = memory.buffer;
    return memory.buffer;
  }
}

/** For a whole network. */
export const SINGLES = new Heap<Float32Array>(F32, Float32Array);
/** For one layer alone, as in the playground. */
export const DOUBLES = new Heap<Float64Array>(F64, Float64Array);

export const heapOf = (values: Numbers) => (values instanceof Float32Array ? SINGLES : DOUBLES);

/** @param index of one of its numbers */
export function addressOf(values: Numbers, index = 0): number {
  if (values.buffer !== heapOf(values).buffer) throw new TypeError("It is not on the heap");
  return values.byteOffset + index * values.BYTES_PER_ELEMENT;
}
