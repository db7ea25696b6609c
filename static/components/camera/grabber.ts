/**
 * The pixels of a playing video. Chromium caches every frame that is drawn straight on a canvas, up to
 * half a gigabyte. So where a browser can copy a frame out, that copy is drawn instead.
 */

/** With an older copy, no one is following the video. In poor light, frames are 200 ms apart. */
const FRESH_MS = 500;

export class Grabber {
  #video;
  #copy: { image: ImageData; time: number } | null = null;
  #whole = newContext();
  #reduced = newContext();

  constructor(video: HTMLVideoElement) {
    this.#video = video;
  }

  /** Call it at each new frame. */
  async copy() {
    const { videoWidth, videoHeight } = this.#video;
    let frame: (VideoFrame & { rotation?: number; flip?: boolean }) | undefined;
    try {
      frame = new VideoFrame(this.#video);
      const { width, height } = frame.visibleRect ?? {};
      const isAsShown =
        frame.rotation === 0 && !frame.flip && width === videoWidth && height === videoHeight;
      const how = { format: "RGBA" } as const;
      if (!isAsShown || frame.allocationSize(how) !== 4 * width * height) return;
      const last = this.#copy?.image;
      const image =
        last?.width === width && last.height === height ? last : new ImageData(width, height);
      await frame.copyTo(image.data, how);
      this.#copy = { image, time: performance.now() };
    } catch {
      this.#copy = null; // The video itself is drawn.
    } finally {
      frame?.close();
    }
  }

  /** The middle square of the newest frame. */
  square(side: number): ImageData {
    const { videoWidth: width, videoHeight: height } = this.#video;
    let source: CanvasImageSource = this.#video;
    if (this.#copy && performance.now() - this.#copy.time < FRESH_MS) {
      resized(this.#whole, width, height).putImageData(this.#copy.image, 0, 0);
      source = this.#whole.canvas;
    }
    const least = Math.min(width, height);
    const [left, top] = [width, height].map((length) => Math.floor((length - least) / 2));
    const context = resized(this.#reduced, side, side);
    // Plain sampling skips pixels when it reduces by more than two.
    context.imageSmoothingQuality = least > 2 * side ? "medium" : "low";
    context.drawImage(source, left, top, least, least, 0, 0, side, side);
    return context.getImageData(0, 0, side, side);
  }
}

const newContext = () =>
  document
    .createElement("canvas")
    .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;

function resized(context: CanvasRenderingContext2D, width: number, height: number) {
  const { canvas } = context;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return context;
}
