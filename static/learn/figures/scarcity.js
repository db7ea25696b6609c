/** The recorded accuracy of the dense network and LeNet, by the number of training digits. */

import { find } from "../../common/dom.js";
import { plotScarcity } from "../../experiments/studies.js";

/** @type {import("../live-figure.js").Start} */
export async function scarcity({ host }) {
  const element = find(".chart", HTMLElement, host);
  await plotScarcity(element);
  return { element };
}
