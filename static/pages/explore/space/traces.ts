/** What is drawn among the cubes: a pane behind each map, skips, and a unit's edges and cone. */

import { upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { signedScale } from "../../../common/palette.ts";
import type { Working } from "../../../engine/engine.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Marks } from "../stage/types.ts";
import { wiresOf } from "../stage/wires.ts";
import type { Selection } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";
import { Mesh, sideOf } from "./mesh.ts";
import { between, centreOf } from "./projection.ts";
import type { Volume } from "./volumes.ts";

const STEEL = [130, 155, 200];
const TEAL = [79, 209, 192];
const YELLOW = [255, 201, 51];
const WHITE = [255, 255, 255];
/** Of more edges than this, only the strongest are drawn. */
const MOST_EDGES = 600;
const ARC = { pieces: 24, sag: 12 };

/**
 * All that stays as it is, whatever the input.
 * @param axis along which the layers run
 */
export function sceneryOf(volumes: Volume[], axis: number) {
  const mesh = new Mesh();
  for (const volume of volumes.filter(({ layer }) => isMaps(layer))) {
    const faintness = Math.min(1, Math.sqrt(8 / volume.grid[0]));
    for (const map of upTo(volume.grid[0])) {
      const pane = sideOf(volume.mapBox(map), 2, 0);
      mesh.face(pane, [...STEEL, 0.035 * faintness]);
      mesh.loop(pane, [...STEEL, 0.34 * faintness]);
    }
  }
  for (const { from, to, isSkip } of wiresOf(volumes.map(({ layer }) => [layer]))) {
    // A skip within a folded block goes from the volume before it.
    const names = from === to ? [to.sources[0], to.name] : [from.name, to.name];
    const [start, end] = names.map((name) => {
      const box = volumes.find(({ layer }) => layer.name === name)?.box;
      return box?.high.with(axis, centreOf(box)[axis]);
    });
    if (!start || !end) continue;
    const points = upTo(ARC.pieces + 1).map((i) => {
      const point = between(start, end, i / ARC.pieces);
      return point.with(1 - axis, point[1 - axis] + ARC.sag * Math.sin((Math.PI * i) / ARC.pieces));
    });
    for (const i of upTo(ARC.pieces))
      mesh.line(points[i], points[i + 1], [...(isSkip ? TEAL : STEEL), 0.8], 1.5);
  }
  return mesh;
}

/** What each input adds to a unit's value, in the order of `Wiring.inputsOf`. */
export function contributionsOf({ products, inputs, winner, divisor = 1 }: Working): number[] {
  if (products) return products.flat(2);
  const won = winner && winner[0] * inputs[0].length + winner[1];
  return inputs.flat(2).map((value, i) => (winner && i !== won ? 0 : value / divisor));
}

/** `axis` is the one along which the layers run. */
type Scene = { wiring: Wiring; volumes: Volume[]; axis: number };

/** @param contributions to the traced unit, once they are known */
export function tracesOf(scene: Scene, marks: Marks, contributions: number[] | null) {
  const { traced, field, selection, hover } = marks;
  const mesh = new Mesh();
  if (traced && field) addCone(mesh, scene, traced, field);
  if (traced && contributions) addEdges(mesh, scene, traced, contributions);
  if (selection) addOutline(mesh, scene, selection, YELLOW);
  if (hover) addOutline(mesh, scene, hover, WHITE);
  return mesh;
}

const volumeOf = ({ volumes }: Scene, name: string) =>
  volumes.find(({ layer }) => layer.name === name);

function boxOf(scene: Scene, unit: Unit) {
  const indices = scene.wiring.indicesOf(unit).map((index) => [index]);
  return volumeOf(scene, unit.layer)?.around(indices);
}

function addOutline(mesh: Mesh, scene: Scene, chosen: Selection, colour: number[]) {
  const volume = volumeOf(scene, chosen.layer);
  if (!volume || chosen.level === "layer") return;
  const isMap = isMaps(volume.layer);
  const map = volume.layer.channels.indexOf(scene.wiring.channelOf(chosen));
  const opacity = chosen.level === "filter" ? 1 : 0.45;
  if (isMap) mesh.loop(sideOf(volume.mapBox(map), 2, 0), [...colour, opacity], 1.5);
  const box = (chosen.level === "unit" || !isMap) && boxOf(scene, chosen);
  if (box) mesh.box(box, [...colour, 0], [...colour, 1], 2);
}

/** The receptive field: a block in each earlier volume, joined to the block that reads it. */
function addCone(mesh: Mesh, scene: Scene, unit: Unit, field: Map<string, number[][]>) {
  const { volumes, axis } = scene;
  const blockIn = (name: string) => {
    const indices = field.get(name);
    return indices && volumeOf(scene, name)?.around(indices);
  };
  const own = volumeOf(scene, unit.layer)?.layer;
  for (const { layer } of volumes) {
    const box = blockIn(layer.name);
    if (!box) continue;
    // The block that the unit itself reads is its kernel's, and the input's is the one on the pad.
    const isBright = own?.sources.includes(layer.name) || !layer.whole.sources.length;
    const colour = isBright ? YELLOW : TEAL;
    if (layer !== own) mesh.box(box, [...colour, isMaps(layer) ? 0.07 : 0], [...colour, 0.9], 1.5);
    for (const source of layer.sources.flatMap((name) => blockIn(name) ?? []))
      mesh.tube(sideOf(box, axis, 0), sideOf(source, axis, 1), [...TEAL, 0.045], [...TEAL, 0.3]);
  }
}

function addEdges(mesh: Mesh, scene: Scene, unit: Unit, contributions: number[]) {
  const end = boxOf(scene, unit);
  if (!end) return;
  const limit = limitOf(contributions);
  const edges = scene.wiring
    .inputsOf(unit)
    .map((input, i) => ({ input, share: contributions[i] / limit }))
    .filter(({ share }) => share)
    .sort((a, b) => Math.abs(a.share) - Math.abs(b.share));
  for (const { input, share } of edges.slice(-MOST_EDGES)) {
    const shown = input && scene.wiring.nearestShown(input, (name) => !!volumeOf(scene, name));
    const start = shown && boxOf(scene, shown);
    if (!start) continue;
    const size = Math.abs(share);
    // The scale is dark near zero, so a line's size is told by its width and opacity as well.
    const rgb = signedScale(true).rgb(Math.sign(share) * (0.55 + 0.35 * size));
    mesh.line(centreOf(start), centreOf(end), [...rgb, 0.12 + 0.88 * size], 0.8 + 2.2 * size);
  }
}
