/** The recorded accuracy of the dense network and LeNet, by the number of training digits. */

import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { chart } from "../../../components/chart.ts";
import { scarcityPlot } from "../../../components/study-charts.ts";
import { mount } from "../../../components/view.ts";
import type { Start } from "../live-figure.ts";

export const scarcity: Start = async ({ host }) => {
  const element = find(".chart", HTMLElement, host);
  const plot = await scarcityPlot();
  const about = find("figcaption", HTMLElement, host).textContent.trim();
  mount(element, () => html`${chart(plot, about)}`);
  return { element };
};
