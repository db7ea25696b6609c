/** The connections that the order of the layers does not show: skips, forks and joins. */

import { arrow, type Point, rounded, towards } from "../../../common/paths.ts";
import type { VisibleLayer } from "../visible-layers.ts";

/** One with the same layer at both ends goes round a folded block that has a skip inside. */
export interface Wire {
  from: VisibleLayer;
  to: VisibleLayer;
  /** Whether it carries a block's input past the block's layers. */
  isSkip: boolean;
  /** Null if it needs none below the columns. */
  lane: number | null;
}

/** SVG paths, by their class. */
export type WirePaths = Record<"plain" | "skips" | "pluses", string>;

/** In CSS pixels. */
export const LANE = 7;
export const FIRST_LANE = 11;
const PLUS = 5.5;

/** @param ownLanes the layers whose branch has its way free to its join */
export function wiresOf(
  columns: VisibleLayer[][],
  ownLanes: Map<string, unknown> = new Map(),
): Wire[] {
  const places = new Map(
    columns.flatMap((column, at) => column.map((visible) => [visible.name, { visible, at }])),
  );
  const strands = (at: number) =>
    columns[at].filter(({ sources }) => !sources.some((name) => places.get(name)?.at === at));
  /** What last took each lane. */
  const lanes: { end: number; from: VisibleLayer }[] = [];
  const laneFor = (from: VisibleLayer, start: number, end: number): number => {
    const own = lanes.findIndex((lane) => lane.from === from && start < end);
    const free = own < 0 ? lanes.findIndex((lane) => lane.end <= start) : own;
    const lane = free < 0 ? lanes.length : free;
    lanes[lane] = { from, end: Math.max(end, lanes[lane]?.end ?? 0) };
    return lane;
  };
  const reshapers = onSkips(columns.flat());
  const links = [...places.values()].flatMap((to) => {
    const hidesSkip = to.visible.fold?.members.some(({ shortcut }) => shortcut);
    const sources = to.visible.sources.flatMap((name) => places.get(name) ?? []);
    const telling = sources.filter(({ at }) => {
      const forks = at < to.at && strands(at).length + strands(to.at).length > 2;
      return to.at - at > 1 || forks;
    });
    return [...telling, ...(hidesSkip ? [to] : [])].map((from) => ({ from, to }));
  });
  return links
    .sort((a, b) => a.from.at - b.from.at)
    .map(({ from, to }) => ({
      from: from.visible,
      to: to.visible,
      isSkip: from === to || to.visible.shortcut === from.visible.name || reshapers.has(to.visible),
      lane:
        to.at - from.at === 1 || ownLanes.has(from.visible.name)
          ? null
          : laneFor(from.visible, from.at, to.at),
    }));
}

/** The layers on a skip itself, which bring a block's input to the shape of its correction. */
function onSkips(layers: VisibleLayer[]) {
  const leadingTo = (name: string | undefined): VisibleLayer[] => {
    const visible = layers.find((layer) => layer.name === name);
    const readers = layers.filter(({ sources }) => sources.includes(name ?? ""));
    const isOnWay = visible?.sources.length === 1 && readers.length === 1;
    return isOnWay ? [visible, ...leadingTo(visible.sources[0])] : [];
  };
  return new Set(layers.flatMap(({ shortcut, fold }) => (fold ? [] : leadingTo(shortcut))));
}

/**
 * SVG paths for wires between layers that lie side by side, or else one below another.
 * @param across where the columns end, and what parts them
 */
export function pathsOf(
  wires: Wire[],
  boxOf: (visible: VisibleLayer) => DOMRect,
  across: { floor: number; gap: number } | null,
): WirePaths {
  const paths = { plain: "", skips: "", pluses: "" };
  for (const wire of wires) {
    const [from, to] = [wire.from, wire.to].map(boxOf);
    const points = across ? below(wire, from, to, across) : beside(wire, from, to);
    paths[wire.isSkip ? "skips" : "plain"] += rounded(points) + arrow(points);
    const [start, end] = points.slice(wire.from === wire.to || !across ? 1 : -3);
    if (wire.to.shortcut === wire.from.name || wire.from === wire.to)
      paths.pluses += plus(towards(end, start, 4 * PLUS));
  }
  return paths;
}

function below(
  { lane, ...wire }: Wire,
  from: DOMRect,
  to: DOMRect,
  { floor, gap }: { floor: number; gap: number },
): Point[] {
  const middle = (box: DOMRect) => box.top + box.height / 2;
  const leaving = from.right + gap / 5;
  const entering = to.left - gap / 2;
  if (lane === null) return pointsOf([from.right, entering, to.left], [middle(from), middle(to)]);
  const y = floor + FIRST_LANE + lane * LANE;
  if (wire.from === wire.to) return pointsOf([from.left + 3, to.right - 3], [floor, y, floor]);
  // A layer with another below it is reached through the gap beside its column.
  const start =
    from.bottom < floor - 1
      ? pointsOf([from.right, leaving], [middle(from), y])
      : pointsOf([from.left + 0.65 * from.width], [floor, y]);
  const end =
    to.bottom < floor - 1
      ? pointsOf([entering, to.left], [y, middle(to)], true)
      : pointsOf([to.left + 0.35 * to.width], [y, floor]);
  return [...start, ...end];
}

function beside({ lane, ...wire }: Wire, from: DOMRect, to: DOMRect) {
  const x = from.left - FIRST_LANE - (lane ?? 0) * LANE;
  const ys =
    wire.from === wire.to ? [to.top + 22, to.bottom - 16] : [from.bottom - 16, to.top + 22];
  return pointsOf([from.left - 1, x, to.left - 1], ys);
}

/** A line that goes across and down by turns, starting with whichever it has more stops in. */
function pointsOf(xs: number[], ys: number[], startsDown = ys.length > xs.length): Point[] {
  return Array.from({ length: xs.length + ys.length - 1 }, (_value, i) => {
    const ahead = Math.ceil(i / 2);
    const behind = Math.floor(i / 2);
    return startsDown ? [xs[behind], ys[ahead]] : [xs[ahead], ys[behind]];
  });
}

function plus([x, y]: Point) {
  const half = `a${PLUS},${PLUS} 0 0 0`;
  const ring = `M${x - PLUS},${y}${half} ${2 * PLUS},0${half} ${-2 * PLUS},0`;
  return `${ring}M${x - 3},${y}h6M${x},${y - 3}v6`;
}
