/** The recorded accuracy of the dense network and LeNet, by the number of training digits. */

import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { chart } from "../../../components/chart.ts";
import { scarcityPlot } from "../../../components/study-charts.ts";
import type { Start } from "../live-figure.ts";

export const scarcity: Start = async ({ host }) => {
  const plot = await scarcityPlot();
  const about = find("figcaption", HTMLElement, host).textContent.trim();
  return { view: () => html`<div id="scarcity" class="chart">${chart(plot, about)}</div>` };
};
