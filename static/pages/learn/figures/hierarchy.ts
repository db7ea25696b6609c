/** What ResNet-18's filters like best, layer by layer. One picture holds all the tiles. */

import { find } from "../../../common/dom.ts";
import type { Start } from "../live-figure.ts";

export const hierarchy: Start = ({ host }) => ({ element: find(".hierarchy", HTMLElement, host) });
