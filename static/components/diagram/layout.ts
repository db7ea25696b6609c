/**
 * Where each part and wire of a diagram goes. Parts follow one another from left to right, branches
 * lie in lanes, and skips run on rails above. Never touches the page.
 */

import { sum } from "../../common/arrays.ts";
import type { Part } from "./types.ts";

/**
 * `above` and `below` are measured from the wire that runs through it, and `inset` is how far that
 * wire goes into it at each side.
 */
export type Size = { width: number; above: number; below: number; inset?: number };
/** `y` is that of its wire. */
export type Node = Size & { part: Part; x: number; y: number };
type Wire = { from: Node; to: Node; points: number[][]; isSkip: boolean };
export type Piece = Size & { nodes: Node[]; entries: Node[]; exits: Node[]; wires: Wire[] };

const LANE_GAP = 10;
const RAIL = 6;
const FIRST_RAIL = 12;

/**
 * @param parts in the order of the forward pass
 * @param gap between one part and the next
 * @returns its top left corner is at (0, −`above`)
 */
export function layOut(parts: Part[], sizeOf: (part: Part) => Size, gap: number): Piece {
  const nearest = nearestIn(parts);

  function series(own: Part[]): Piece {
    const pieces = runsOf(own, nearest).flatMap((run) => {
      const branches = branchesOf(run, nearest);
      if (branches.length > 1)
        return [parallel(branches.map(series), own.slice(own.indexOf(run[run.length - 1]) + 1)[0])];
      return run.map((part) => {
        const node = { ...sizeOf(part), part, x: 0, y: 0 };
        return { ...sizeOf(part), nodes: [node], entries: [node], exits: [node], wires: [] };
      });
    });
    return withRails(inRow(pieces, gap), gap);
  }
  return series(parts);
}

/** Each set of branches that lie side by side, followed by their join. */
export function forksOf(parts: Part[]) {
  const nearest = nearestIn(parts);
  const runs = runsOf(parts, nearest);
  return runs.flatMap((run, i) =>
    runs[i + 1] && branchesOf(run, nearest).length > 1 ? [[...run, ...runs[i + 1]]] : [],
  );
}

/** Gives a part's sources without its skips, which are those that are also reached by a longer way. */
function nearestIn(parts: Part[]): (part: Part) => string[] {
  const ancestors = new Map<string, Set<string>>();
  for (const { id, sources } of parts)
    ancestors.set(id, new Set(sources.flatMap((one) => [one, ...(ancestors.get(one) ?? [])])));
  return ({ sources }) =>
    sources.filter((id) => !sources.some((one) => ancestors.get(one)?.has(id)));
}

/** Cut before and after each part that every path goes through. */
function runsOf(parts: Part[], sourcesOf: (part: Part) => string[]): Part[][] {
  const ids = parts.map(({ id }) => id);
  const edges = parts.flatMap((part, to) => {
    const froms = sourcesOf(part).map((id) => ids.indexOf(id));
    return (froms.length ? froms : [-1]).map((from) => [from, to]);
  });
  const ends = parts.flatMap((_part, i) =>
    edges.some(([from]) => from === i) ? [] : [[i, parts.length]],
  );
  const isCut = (i: number) => ![...edges, ...ends].some(([from, to]) => from < i && i < to);
  const runs: Part[][] = [];
  for (const [i, part] of parts.entries()) {
    if (!i || isCut(i) || isCut(i - 1)) runs.push([]);
    runs[runs.length - 1].push(part);
  }
  return runs;
}

/** The sets of parts that no wire joins to one another. */
const branchesOf: typeof runsOf = (parts, sourcesOf) => {
  let branches: Part[][] = [];
  for (const part of parts) {
    const joined = branches.filter((own) => own.some(({ id }) => sourcesOf(part).includes(id)));
    const merged = parts.filter((one) => one === part || joined.flat().includes(one));
    branches = [...branches.filter((own) => !joined.includes(own)), merged];
  }
  return branches.sort((a, b) => parts.indexOf(a[0]) - parts.indexOf(b[0]));
};

/** One below another. Where they are added, the skip lies on top and the longest stays level. */
function parallel(branches: Piece[], join?: Part): Piece {
  const isSum = join?.main.kind === "add";
  if (isSum) branches.sort((a, b) => a.nodes.length - b.nodes.length);
  const heights = branches.map(({ above, below }) => above + below + LANE_GAP);
  const levels = branches.map(({ above }, i) => sum(heights.slice(0, i)) + above);
  const middle = isSum ? levels[levels.length - 1] : (levels[0] + levels[levels.length - 1]) / 2;
  for (const [i, branch] of branches.entries()) move(branch, 0, levels[i] - middle);
  return {
    width: Math.max(...branches.map(({ width }) => width)),
    above: middle,
    below: sum(heights) - LANE_GAP - middle,
    nodes: branches.flatMap(({ nodes }) => nodes),
    entries: branches.flatMap(({ entries }) => entries),
    exits: branches.flatMap(({ exits }) => exits),
    wires: branches.flatMap(({ wires }) => wires),
  };
}

function inRow(pieces: Piece[], gap: number): Piece {
  let x = 0;
  const wires = pieces.flatMap((piece, i) => {
    const exits = pieces[i - 1]?.exits ?? [];
    // A fork or a join needs room for its wires to turn.
    const room = i ? gap + (exits.length + piece.entries.length > 2 ? 12 : 0) : 0;
    move(piece, x + room, 0);
    const turn = x + room / 2;
    x += room + piece.width;
    const pairs = exits.flatMap((from) =>
      piece.entries
        .filter(({ part }) => part.sources.includes(from.part.id))
        .map((to) => [from, to]),
    );
    return [...piece.wires, ...pairs.map(([from, to]) => wireBetween(from, to, turn))];
  });
  return {
    width: x,
    above: Math.max(...pieces.map(({ above }) => above)),
    below: Math.max(...pieces.map(({ below }) => below)),
    nodes: pieces.flatMap(({ nodes }) => nodes),
    entries: pieces[0].entries,
    exits: pieces[pieces.length - 1].exits,
    wires,
  };
}

/** A concatenation grows to meet its lanes, and a sum is entered from above. */
function wireBetween(from: Node, to: Node, turn: number): Wire {
  const start = [from.x + from.width - (from.inset ?? 0), from.y];
  const end = [to.x + (to.inset ?? 0), to.y];
  const kind = to.part.inner || to.inset ? "" : to.part.main.kind;
  const wire = { from, to, isSkip: false };
  if (kind === "concat") {
    to.above = Math.max(to.above, to.y - from.y + 9);
    to.below = Math.max(to.below, from.y - to.y + 9);
    return { ...wire, points: [start, [end[0], from.y]] };
  }
  if (from.y === to.y) return { ...wire, points: [start, end] };
  const x = to.x + to.width / 2;
  if (kind === "add" && from.y < to.y)
    return { ...wire, isSkip: true, points: [start, [x, from.y], [x, to.y - to.above]] };
  return { ...wire, points: [start, [turn, from.y], [turn, to.y], end] };
}

/** Each part that is read further on gets a rail, above any shorter one that it passes. */
function withRails(piece: Piece, gap: number): Piece {
  const { nodes, wires } = piece;
  const rails = nodes.flatMap((from) => {
    const readers = nodes.filter(
      (to) =>
        to.part.sources.includes(from.part.id) &&
        !wires.some((wire) => wire.from === from && wire.to === to),
    );
    const left = from.x + from.width + gap / 4;
    const right = Math.max(...readers.map(({ x, width }) => x + width / 2));
    return readers.length ? [{ from, readers, left, right, y: 0 }] : [];
  });
  rails.sort((a, b) => a.right - a.left - (b.right - b.left));
  for (const [i, rail] of rails.entries()) {
    const { from, readers, left, right } = rail;
    const passed = nodes.filter(({ x, width }) => x < right && left < x + width);
    const lower = rails.slice(0, i).filter((other) => other.left < right && left < other.right);
    const inner = wires.flatMap(({ points }) => points).filter(([x]) => left < x && x < right);
    rail.y = Math.min(
      ...passed.map(({ y, above }) => y - above - FIRST_RAIL),
      ...[...lower.map(({ y }) => y), ...inner.map(([, y]) => y)].map((y) => y - RAIL),
    );
    for (const to of readers) {
      const x = to.x + to.width / 2;
      const points = [
        [left, from.y],
        [left, rail.y],
        [x, rail.y],
        [x, to.y - to.above],
      ];
      wires.push({ from, to, points, isSkip: true });
    }
  }
  return { ...piece, above: Math.max(piece.above, ...rails.map(({ y }) => RAIL / 2 - y)) };
}

function move({ nodes, wires }: Piece, across: number, down: number) {
  for (const node of nodes) Object.assign(node, { x: node.x + across, y: node.y + down });
  for (const wire of wires) wire.points = wire.points.map(([x, y]) => [x + across, y + down]);
}

/** As many parts in each row as fit. A row ends only where a single wire goes on. */
export function wrapped(parts: Part[], widthOf: (row: Part[]) => number, room: number): Part[][] {
  const count = Math.ceil(widthOf(parts) / room);
  const even = Math.min(room, (1.15 * widthOf(parts)) / count);
  const rows: Part[][] = [[]];
  for (const [i, part] of parts.entries()) {
    const earlier = parts.slice(0, i).map(({ id }) => id);
    const crossing = parts
      .slice(i)
      .flatMap(({ sources }) => sources.filter((id) => earlier.includes(id)));
    const row = rows[rows.length - 1];
    if (count > 1 && crossing.length === 1 && widthOf([...row, part]) > even) rows.push([part]);
    else row.push(part);
  }
  return rows;
}
