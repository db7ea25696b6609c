/** The worker that `jobs.ts` starts. */

import { Refusal } from "../common/errors.ts";
import type { Job } from "./jobs.ts";
import { attribution } from "./network/attribution.ts";
import { shifts } from "./network/moves.ts";
import { accuracy, winners } from "./network/samples.ts";
import { outputOf, type Problem } from "./playground/sliding.ts";
import { examplesOf } from "./training/examples.ts";
import { evaluate, train } from "./training/train.ts";

function* slide(problem: Problem) {
  yield 0; // It is one piece, of a few seconds at most.
  return outputOf(problem);
}

const JOBS: Record<string, (...given: any[]) => Job<unknown> | Promise<Job<unknown>>> = {
  accuracy,
  attribution,
  shifts,
  slide,
  winners,
  // The worker fetches the digits itself, and keeps them.
  async train(run, files, how) {
    const [training, heldOut] = await Promise.all([
      examplesOf("training", run, files),
      examplesOf("heldOut", run, files),
    ]);
    return train(run, { training, heldOut }, how);
  },
  evaluate: async (run, files, axes) =>
    evaluate(run, await examplesOf("heldOut", run, files), axes),
};

const SLICE_MS = 50;

self.onmessage = ({ data, ports: [port] }) => {
  globalThis.translations = data.translations;
  const job = Promise.resolve(JOBS[data.name](...data.given));
  const goOn = async () => port.postMessage(await job.then(advance).catch(failure));
  port.onmessage = goOn;
  goOn();
};
postMessage("ready");

function advance(job: Job<unknown>) {
  for (const end = performance.now() + SLICE_MS; ; ) {
    const { done, value } = job.next();
    if (done) return { result: value };
    if (performance.now() > end) return { share: value };
  }
}

const failure = (error: unknown) =>
  error instanceof Refusal ? { refusal: error.message } : { error };
