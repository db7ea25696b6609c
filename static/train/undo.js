/** Takes back one action on the Train page, and leaves all that has happened since. */

import { requireClasses } from "./class-rules.js";
import { changesBetween, isSame, recordsOf, withChanges } from "./records.js";
import { differences } from "./settings.js";
import { currentIn, isKept } from "./work.js";

/** @import {Work} from "./work.js" */
/** @import {Workbench} from "./workbench.js" */

/**
 * @param {Workbench} bench
 * @param {Work} before the work just before the action
 * @param {Work} after and just after it
 */
export function undo(bench, before, after) {
  const [now, left] = [bench.work, after].map(recordsOf);
  const changes = [...changesBetween(left, recordsOf(before))].filter(([key]) =>
    isSame(now.get(key), left.get(key)),
  );
  const work = withChanges(bench.work, new Map(changes));
  requireClasses(work.classes);
  const earlier = currentIn(before);
  const shown = currentIn(work);
  const hasLeftRun = earlier?.id !== currentIn(after)?.id;
  const hasMovedOn =
    bench.isRunning ||
    (shown && isKept(shown) && shown.id !== currentIn(after)?.id) ||
    differences(work.settings, after.settings).length > 0;
  if (!hasLeftRun || hasMovedOn) return bench.merge(work);
  const entries = work.entries.filter(isKept).map((entry) => {
    const { isShown } = before.entries.find(({ id }) => id === entry.id) ?? entry;
    return { ...entry, isShown };
  });
  const current = entries.find(({ id }) => id === earlier?.id);
  const { settings } = current?.run ?? before;
  bench.load({ ...work, settings, entries, current: current?.number ?? null });
}
