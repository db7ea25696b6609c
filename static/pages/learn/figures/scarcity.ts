/** The recorded accuracy of the dense network and LeNet, by the number of training digits. */

import { find } from "../../../common/dom.ts";
import { plotScarcity } from "../../../components/study-charts.ts";
import type { Start } from "../live-figure.ts";

export const scarcity: Start = async ({ host }) => {
  const element = find(".chart", HTMLElement, host);
  await plotScarcity(element);
  return { element };
};
