/** The colour scales of the present theme. */

import { Scale } from "./colours.ts";
import { embedded } from "./dom.ts";

export type Paint = { background: string; color: string };

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** The bytes of red, green and blue, in base64. */
const colours: { light: string; dark: string } = embedded("config").colours;
const [signed, unsigned] = [true, false].map((isSigned) =>
  [colours.light, colours.dark].map(
    (text) =>
      new Scale(
        [...atob(text)].map((byte) => byte.charCodeAt(0)),
        isSigned,
      ),
  ),
);

export const signedScale = (isDark = darkTheme.matches) => signed[Number(isDark)];
export const unsignedScale = (isDark = darkTheme.matches) => unsigned[Number(isDark)];

/** @param fraction from -1 to 1 */
export function paintOf(fraction: number, scale = signedScale()): Paint {
  return { background: scale.colour(fraction), color: scale.textOn(fraction) };
}
