/** Long work runs in a worker, so the page stays free. It reports progress, and can be abandoned. */

import { NotLoaded, Refusal } from "../common/errors.ts";
import { loadable } from "../common/host.ts";
import { staticUrl } from "../common/http.ts";
import type { Progress } from "../common/tasks.ts";

/** Yields the share that is done after each small piece, and returns its result. */
export type Job<Result> = Generator<number, Result>;

let started: Promise<Worker> | null = null;

async function start(): Promise<Worker> {
  const script = await loadable(staticUrl("worker.js"));
  return new Promise((resolve, reject) => {
    const worker = new Worker(script, { type: "module" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      started = null;
      reject(new NotLoaded());
    };
  });
}

/**
 * @param name of a job in `worker.ts`
 * @param given its arguments
 */
export async function inWorker(name: string, given: unknown[], progress?: Progress): Promise<any> {
  started ??= start();
  const worker = await started;
  progress?.signal.throwIfAborted();
  const { port1: port, port2 } = new MessageChannel();
  worker.postMessage({ name, given, translations: globalThis.translations }, [port2]);
  // The worker does a slice of the work for each message, so a job that is abandoned just stops.
  return new Promise((resolve, reject) => {
    port.onmessage = ({ data: { share, result, refusal, error } }) => {
      if (progress?.signal.aborted) reject(progress.signal.reason);
      else if (refusal || error) reject(error ?? new Refusal(refusal));
      else if (share === undefined) resolve(result);
      else {
        progress?.report(share);
        port.postMessage("more");
      }
    };
  }).finally(() => port.close());
}
