/** Motion that explains, for those who have not asked to be spared it. */

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param share from 0 to 1 */
export const eased = (share: number) => share * share * (3 - 2 * share);

/**
 * Calls `step` in each frame with the share of the time that has passed, and last with 1.
 * @returns stops it
 */
export function animate(milliseconds: number, step: (share: number) => void): () => void {
  const start = performance.now();
  let frame = 0;
  const next = () => {
    const share = Math.min(1, (performance.now() - start) / milliseconds);
    if (share < 1) frame = requestAnimationFrame(next);
    step(share);
  };
  frame = requestAnimationFrame(next);
  return () => cancelAnimationFrame(frame);
}
