/** A user's run grows while training saves checkpoints. The page asks the server about it. */

import { isEqual } from "../common/equal.ts";
import type { Run } from "../engine/api.d.ts";
import type { Engine } from "../engine/engine.ts";

const ASK_MS = 1500;

/** Calls `take` at each change from `known`. What fails is tried again with the next answer. */
export function followRun(engine: Engine, take: (run: Run) => unknown, known?: Run) {
  let last = known;
  const ask = async () => {
    const run = await engine.run();
    if (!isEqual(run, last)) await take(run);
    last = run;
  };
  const askLater = () =>
    setTimeout(async () => {
      // Whatever the user asks of a server that has gone says so.
      if (!document.hidden) await ask().catch(() => {});
      askLater();
    }, ASK_MS);
  askLater();
}
