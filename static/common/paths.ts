/** Wires as SVG paths: lines that go across and down, with round corners and an arrow. */

export type Point = [number, number];

const CORNER = 7;
const ARROW = 4;

/** The point `length` from `from`, towards `to`, or else half way. */
export function towards([x, y]: Point, [toX, toY]: Point, length: number): Point {
  const share = Math.min(0.5, length / Math.hypot(toX - x, toY - y));
  return [x + (toX - x) * share, y + (toY - y) * share];
}

export function rounded(points: Point[]) {
  const corners = points.slice(1, -1).map((corner, i) => {
    const [before, after] = [points[i], points[i + 2]].map((p) => towards(corner, p, CORNER));
    return `L${before}Q${corner} ${after}`;
  });
  return `M${points[0]}${corners.join("")}L${points.at(-1)}`;
}

export function arrow(points: Point[]) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const dx = Math.sign(x - fromX) * ARROW;
  const dy = Math.sign(y - fromY) * ARROW;
  return `M${x - dx - dy},${y - dy - dx}L${x},${y}L${x - dx + dy},${y - dy + dx}`;
}
