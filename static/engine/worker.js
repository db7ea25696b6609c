/** The worker that `jobs.js` starts. */

import { Refusal } from "../common/errors.js";
import { messages } from "../common/text.js";
import { accuracy } from "./network/accuracy.js";
import { attribution } from "./network/attribution.js";
import { shifts } from "./network/moves.js";
import { outputOf } from "./playground/sliding.js";

/** @param {import("./playground/sliding.js").Problem} problem */
function* slide(problem) {
  yield 0; // It is one piece, of a few seconds at most.
  return outputOf(problem);
}

/** @type {Record<string, (...given: any[]) => import("./jobs.js").Job<unknown>>} */
const JOBS = { accuracy, attribution, shifts, slide };
const SLICE_MS = 50;

self.onmessage = ({ data, ports: [port] }) => {
  for (const [english, own] of data.messages) messages.set(english, own);
  const job = JOBS[data.name](...data.given);
  const goOn = () => port.postMessage(advance(job));
  port.onmessage = goOn;
  goOn();
};
postMessage("ready");

/** @param {import("./jobs.js").Job<unknown>} job */
function advance(job) {
  try {
    for (const end = performance.now() + SLICE_MS; ; ) {
      const { done, value } = job.next();
      if (done) return { result: value };
      if (performance.now() > end) return { share: value };
    }
  } catch (error) {
    return error instanceof Refusal ? { refusal: error.message } : { error };
  }
}
