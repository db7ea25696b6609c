/** Content made as large as its box allows, where nothing may scroll. */

import { pending } from "../common/tasks.ts";

const HALVINGS = 6;

/**
 * Keeps the box's `--fit` at the largest number for which it does not overflow. Style sheets decide
 * what that number scales, and give its range as `--fit-range`. Without a range, nothing is done.
 */
export function keepFitted(box: HTMLElement) {
  /** What was measured after the last fit. Fitting itself changes sizes, and must not start another. */
  let fitted = "";
  const range = () => getComputedStyle(box).getPropertyValue("--fit-range");
  const measures = () =>
    [
      range(),
      box.offsetWidth,
      box.offsetHeight,
      ...[...box.children].map((one) => one.scrollHeight),
    ].join();
  const fits = (fit: number) => {
    box.style.setProperty("--fit", fit.toFixed(3));
    return box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;
  };
  const refit = () => {
    pending.delete(box);
    if (!range()) return void box.style.removeProperty("--fit");
    if (measures() === fitted && box.style.getPropertyValue("--fit")) return;
    let [low, high] = range().split(" ").map(Number);
    if (!fits(high)) {
      // Halving alone could end just short of the usual size, although that fits.
      if (low < 1 && 1 < high) [low, high] = fits(1) ? [1, high] : [low, 1];
      for (let i = 0; i < HALVINGS; i++) {
        const middle = (low + high) / 2;
        [low, high] = fits(middle) ? [middle, high] : [low, middle];
      }
      fits(low);
    }
    fitted = measures();
  };
  const schedule = () => {
    if (!pending.has(box)) requestAnimationFrame(refit);
    pending.add(box);
  };
  const sizes = new ResizeObserver(schedule);
  const watch = () => {
    sizes.disconnect();
    for (const element of [box, ...box.children]) sizes.observe(element);
  };
  new MutationObserver(watch).observe(box, { childList: true });
  addEventListener("displaychange", schedule);
  watch();
}
