/** Each tab's document, as links hold it: all that the user has typed and chosen there. */

/** One number, or rows and columns. */
export type Size = number | number[];

type Sliding<Padding = Size> = { stride: Size; padding: Padding; dilation: Size };

/** `groups` is 1 by default. */
export type Arrays = {
  input: number[][][];
  kernel: number[][][][];
  bias: number[];
  groups?: number;
};

export type Convolution = Arrays & Sliding<Size | string> & { flip: boolean; relu: boolean };

export interface Pooling {
  input: number[][];
  size: Size | string;
  /** Null follows the size. */
  stride: Size | null;
  padding: Size;
  countPadding: boolean;
  rounds: number;
}

export interface Picture extends Sliding<Size | string> {
  source: string;
  /** The drawing. */
  ink: number[][];
  colour: boolean;
  operation: "convolve" | "max" | "average";
  kernel: number[][];
  /** Set while the kernel is a Gabor's. */
  angle: number | null;
  relu: boolean;
  /** A pool's. */
  size: Size;
  display: "signed" | "picture";
}

/** The chances of the distances 1, 2, 3 and so on; with `fromZero`, of 0, 1, 2 and so on. */
export type Throws = { first: number[]; second: number[]; fromZero?: boolean };

export type Matrix = { input: number[][]; kernel: number[][]; stride: Size; padding: Size };

/** A pool has the `window`, and keeps the kernel and bias for when the mode is changed back. */
export interface Backwards extends Arrays, Sliding {
  mode: "conv" | "max" | "average";
  upstream: number[][][];
  window: Size;
  relu: boolean;
}

/** `extra` is PyTorch's output padding. */
export type Transposed = Sliding & { input: number[][]; kernel: number[][]; extra: Size };
