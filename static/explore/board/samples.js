/** One button for each class; each press opens that class's next sample. */

import { make } from "../../common/dom.js";
import { _ } from "../../common/text.js";

/** @import {Api, Sample} from "../../common/api.js" */

/**
 * @param {Api} api
 * @param {string[]} classes
 * @param {Sample[]} samples
 * @param {(sample: Sample) => void} open
 * @returns {HTMLElement[]}
 */
export function sampleButtons(api, classes, samples, open) {
  return classes.flatMap((label) => {
    const own = samples.filter((sample) => sample.label === label);
    if (!own.length) return [];
    const face = Object.assign(make("img", ""), {
      src: api.sampleUrl(own[0].id),
      draggable: false,
    });
    face.alt = _("Sample %(label)s", { label });
    const button = make("button", "", face);
    button.type = "button";
    button.title = _("A sample from MNIST. Press again for another.");
    let presses = 0;
    button.addEventListener("click", () => open(own[presses++ % own.length]));
    return [button];
  });
}
