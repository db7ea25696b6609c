/** What is drawn among the cells: the maps' outlines, threads, skips, and a unit's edges and cone. */

import { upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { signedScale } from "../../../common/palette.ts";
import type { Working } from "../../../engine/engine.ts";
import { onGrid } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Marks } from "../stage/types.ts";
import { wiresOf } from "../stage/wires.ts";
import type { Selection } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";
import { Mesh, sideOf } from "./mesh.ts";
import { type Box, between, centreOf } from "./projection.ts";
import type { Volume } from "./volumes.ts";

const STEEL = [130, 155, 200];
const TEAL = [79, 209, 192];
const YELLOW = [255, 201, 51];
const WHITE = [255, 255, 255];
/** Of more edges than this, only the strongest are drawn. */
const MOST_EDGES = 600;
/** Of a layer's maps or units, at most this many, evenly spread, have threads. */
const MOST_THREADED = { maps: 16, units: 10 };
const ARC = { pieces: 24, sag: 12 };

/** `axis` is the one along which the layers run. */
export type Scene = { wiring: Wiring; volumes: Volume[]; axis: number };

/** Which maps each map is made from, between layers that follow one another. */
export function threadsOf({ wiring, volumes }: Scene) {
  const mesh = new Mesh();
  for (const [i, volume] of volumes.slice(1).entries()) {
    const source = volumes[i];
    const { name, whole, full } = source.layer;
    if (!volume.layer.sources.includes(name)) continue;
    const field = wiring.fieldOf(wiring.middleOf(volume.layer.whole)).get(name);
    const read = field ? onGrid(whole, field)[0].length : 0;
    const [starts, ends] = [source, volume].map(threadEnds);
    const isOneEach = read === 1 && full[0] === volume.layer.full[0];
    let pairs = [[centreOf(source.box), centreOf(volume.box)]];
    if (read === full[0]) pairs = starts.flatMap((start) => ends.map((end) => [start, end]));
    else if (isOneEach) pairs = starts.slice(0, ends.length).map((start, at) => [start, ends[at]]);
    const opacity = Math.min(0.4, 0.9 / Math.sqrt(pairs.length));
    for (const [start, end] of pairs) mesh.line(start, end, [...STEEL, opacity]);
  }
  return mesh;
}

function threadEnds(volume: Volume) {
  const hasMaps = isMaps(volume.layer);
  const count = hasMaps ? volume.grid[0] : volume.length;
  const threaded = Math.min(count, MOST_THREADED[hasMaps ? "maps" : "units"]);
  return upTo(threaded).map((i) => {
    const at = Math.floor(((i + 0.5) * count) / threaded);
    if (!hasMaps) return volume.centre(at);
    const corners = volume.plate(at);
    return between(corners[0], corners[2], 0.5);
  });
}

/** The outlines and the skips, which stay as they are whatever the input. */
export function sceneryOf({ volumes, axis }: Scene) {
  const mesh = new Mesh();
  for (const volume of volumes.filter(({ isLoose }) => !isLoose)) {
    // The map covers the inner half of the line.
    for (const map of upTo(volume.grid[0])) mesh.loop(volume.plate(map), [...STEEL, 0.45], 2);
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
  return volumeOf(scene, unit.layer)?.around(indices)[0];
}

function addOutline(mesh: Mesh, scene: Scene, chosen: Selection, colour: number[]) {
  const volume = volumeOf(scene, chosen.layer);
  if (!volume || chosen.level === "layer") return;
  const isMap = isMaps(volume.layer);
  const map = volume.layer.channels.indexOf(scene.wiring.channelOf(chosen));
  const opacity = chosen.level === "filter" ? 1 : 0.45;
  if (isMap && map >= 0) mesh.loop(volume.plate(map), [...colour, opacity], 1.5);
  const box = (chosen.level === "unit" || !isMap) && boxOf(scene, chosen);
  if (box) mesh.box(box, [...colour, 1], 2);
}

/** The receptive field: a patch in each earlier map, joined to the patch that reads it. */
function addCone(mesh: Mesh, scene: Scene, unit: Unit, field: Map<string, number[][]>) {
  const patchesIn = (name: string) => {
    const indices = field.get(name);
    return (indices && volumeOf(scene, name)?.around(indices)) ?? [];
  };
  const front = (box: Box) => sideOf(box, 2, 1);
  const own = volumeOf(scene, unit.layer)?.layer;
  for (const { layer } of scene.volumes) {
    const patches = patchesIn(layer.name).map(front);
    // The patch that the unit itself reads is its kernel's, and the input's is the one on the pad.
    const isBright = own?.sources.includes(layer.name) || !layer.whole.sources.length;
    if (layer !== own)
      for (const patch of patches) mesh.loop(patch, [...(isBright ? YELLOW : TEAL), 0.9], 1.5);
    for (const read of layer.sources.map((name) => patchesIn(name).map(front))) {
      // Many maps that each read many would be a fog.
      const count = Math.max(patches.length, read.length);
      if (![patches, read].every(({ length }) => length === 1 || length === count)) continue;
      const faint = 1 / Math.sqrt(count);
      for (const i of upTo(count)) {
        const [near, far] = [patches, read].map((all) => all[i % all.length]);
        mesh.tube(near, far, [...TEAL, 0.04 * faint], [...TEAL, 0.45 * faint]);
      }
    }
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
