/** On a first visit a digit draws itself, and the layers respond. */

import { upTo } from "../../common/arrays.ts";
import { animate, eased, reducedMotion } from "../../common/motion.ts";
import { pending } from "../../common/tasks.ts";
import type { Point } from "../../components/input/pad/drawing.ts";
import type { InputPanel } from "../../components/input/panel.ts";
import { displayIs } from "../../state/switches.ts";
import { isDone, markDone, save, saved } from "../../state/work.ts";

const MILLISECONDS = 1800;
const PEN = 17;

/** A 3, in the pad's units: the upper bowl and then the lower. */
const POINTS = [...arc([134, 96], [46, 40], 150, -92), ...arc([134, 182], [53, 46], 92, -150)];

/** @param from in degrees, anticlockwise from the right */
function arc([x, y]: Point, [across, up]: Point, from: number, to: number) {
  return upTo(41).map((i): Point => {
    const angle = ((from + ((to - from) * i) / 40) * Math.PI) / 180;
    const tenths = (at: number) => Math.round(10 * at) / 10;
    return [tenths(x + across * Math.cos(angle)), tenths(y - up * Math.sin(angle))];
  });
}

/** The tab of the first visit keeps its digit. Other visits start with a sample. */
export const hasIntroduction = () =>
  !displayIs("embedded") && (!isDone("introduced") || !!saved("introduced"));

export function introduce(inputPanel: InputPanel) {
  const drawUpTo = (share: number) => {
    const points = POINTS.slice(0, Math.max(1, Math.round(share * POINTS.length)));
    return inputPanel.showExample([{ points, width: PEN, erase: false }]);
  };
  const isStill = isDone("introduced") || reducedMotion.matches;
  markDone("introduced");
  save("introduced", true);
  let isOnPad = drawUpTo(isStill ? 1 : 0);
  if (isStill) return;

  const touches = new AbortController();
  const stop = animate(MILLISECONDS, (share) => {
    if (share === 1 || !isOnPad()) finish();
    else isOnPad = drawUpTo(eased(share));
  });
  function finish() {
    stop();
    touches.abort();
    if (isOnPad()) drawUpTo(1);
    pending.delete(touches);
  }
  pending.add(touches);
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, finish, { capture: true, signal: touches.signal });
}
