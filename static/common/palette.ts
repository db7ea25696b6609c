/** The colour scales of the present theme. */

import { signal } from "@preact/signals-core";
import { Scale } from "./colours.ts";

/** A cell's colour, and that of its text. */
export type Paint = { background: string; color: string };

const isPageDark = () => document.documentElement.classList.contains("dark");
/** A view that reads this, or asks for a colour scale, follows the theme by itself. */
export const isDarkTheme = signal(isPageDark());
addEventListener("displaychange", () => {
  isDarkTheme.value = isPageDark();
});

/** The bytes of red, green and blue, in base64. */
const colours: { light: string; dark: string } = (self as any).colours;
const [signed, unsigned] = [true, false].map((isSigned) =>
  [colours.light, colours.dark].map(
    (text) =>
      new Scale(
        [...atob(text)].map((byte) => byte.charCodeAt(0)),
        isSigned,
      ),
  ),
);

export const signedScale = (isDark = isDarkTheme.value) => signed[Number(isDark)];
export const unsignedScale = (isDark = isDarkTheme.value) => unsigned[Number(isDark)];
