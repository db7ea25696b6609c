/** What a canvas needs from the style sheets in order to match the page. */

/** `rem` is the size of the page's type in device pixels. */
export type Look = {
  rem: number;
  font: string;
  text: string;
  muted: string;
  line: string;
  accent: string;
};

export function lookOf(element: Element): Look {
  const css = getComputedStyle(element);
  return {
    rem: Number.parseFloat(getComputedStyle(document.documentElement).fontSize) * devicePixelRatio,
    font: css.fontFamily,
    text: css.color,
    muted: css.getPropertyValue("--muted"),
    line: css.getPropertyValue("--line"),
    accent: css.getPropertyValue("--accent"),
  };
}
