/** Takes back one action on the Train page, and leaves all that has happened since. */

import { differences } from "../../engine/training/settings.ts";
import { currentIn, isKept, type Work } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { requireClasses, requirePhotoClasses } from "./class-rules.ts";
import { changesBetween, isSame, recordsOf, withChanges } from "./records.ts";

/**
 * @param before the work just before the action
 * @param after and just after it
 */
export function undo(bench: Workbench, before: Work, after: Work) {
  const [now, left] = [bench.work, after].map(recordsOf);
  const changes = [...changesBetween(left, recordsOf(before))].filter(([key]) =>
    isSame(now.get(key), left.get(key)),
  );
  const work = withChanges(bench.work, new Map(changes));
  requireClasses(work.classes);
  requirePhotoClasses(work.album.classes);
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
