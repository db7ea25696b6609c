/** The worker that `jobs.ts` starts. */

import type { Tensor } from "../common/arrays.ts";
import { Refusal } from "../common/errors.ts";
import type { Job } from "./jobs.ts";
import { Answers } from "./network/answers.ts";
import type { Network } from "./network/network.ts";
import { winners } from "./network/samples.ts";
import { fromFrame } from "./pictures/input.ts";
import { outputOf } from "./playground/sliding.ts";
import { examplesOf } from "./training/examples.ts";
import { evaluate, train } from "./training/train.ts";
import { squareOf, storedCopyOf } from "./transfer/square.ts";

/** Each network that the page has sent. */
const networks: Map<number, Answers> = new Map();

/** Each gives its result, or a job that does. */
const JOBS: Record<string, (...given: any[]) => unknown> = {
  keep(key: number, network: Network) {
    networks.set(key, new Answers(network));
  },
  answer: (key, name, given) => (networks.get(key) as any)[name](...given),
  fromFrame,
  slide: outputOf,
  winners,
  // The worker fetches the digits itself, and keeps them.
  async train(run, files, how) {
    const [training, heldOut] = await Promise.all([
      examplesOf("training", run, files),
      examplesOf("heldOut", run, files),
    ]);
    return train(run, { training, heldOut }, how);
  },
  trainOn(run, given: { input: Tensor; label: number; isHeldOut: boolean }[], milliseconds) {
    const all = given.map((one, i) => ({ ...one, id: String(i), input: () => one.input }));
    const training = all.filter(({ isHeldOut }) => !isHeldOut);
    const heldOut = all.filter(({ isHeldOut }) => isHeldOut);
    return train(run, { training, heldOut }, { milliseconds });
  },
  squareOf,
  storedCopyOf,
  evaluate: async (run, files, axes) =>
    evaluate(run, await examplesOf("heldOut", run, files), axes),
};

const SLICE_MS = 50;

self.onmessage = ({ data, ports: [port] }) => {
  globalThis.translations = data.translations;
  const job = (async () => JOBS[data.name](...data.given))();
  const goOn = async () => port.postMessage(await job.then(advance).catch(failure));
  port.onmessage = goOn;
  goOn();
};
postMessage("ready");

const isJob = (given: any): given is Job<unknown> => typeof given?.next === "function";

function advance(job: unknown) {
  if (!isJob(job)) return { result: job };
  for (const end = performance.now() + SLICE_MS; ; ) {
    const { done, value } = job.next();
    if (done) return { result: value };
    if (performance.now() > end) return { share: value };
  }
}

const failure = (error: unknown) =>
  error instanceof Refusal ? { refusal: error.message } : { error };
