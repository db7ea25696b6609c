/** What a canvas needs from the style sheets in order to match the page. */

export type CanvasStyle = ReturnType<typeof canvasStyleOf>;

export function canvasStyleOf(element: Element) {
  const css = getComputedStyle(element);
  return {
    /** The size of the page's type, in device pixels. */
    rem: Number.parseFloat(getComputedStyle(document.documentElement).fontSize) * devicePixelRatio,
    font: css.fontFamily,
    text: css.color,
    muted: css.getPropertyValue("--muted"),
    raised: css.getPropertyValue("--raised"),
  };
}
