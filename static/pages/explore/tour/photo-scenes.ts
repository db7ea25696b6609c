/** The figures of MobileNet's tour. */

import { html } from "lit";
import { argmax, sizeOf, split, sum, type Tensor, upTo } from "../../../common/arrays.ts";
import { aboutGrey, limitOf, limitOfMost } from "../../../common/colours.ts";
import { _, counted, toTenths } from "../../../common/text.ts";
import { whenLoaded } from "../../../components/loader.ts";
import { mapColumn, mapRow, mapRows, placeIn, planeOf } from "../../../components/map-row.ts";
import { mapView } from "../../../components/map-view.ts";
import { pictureOf } from "../../../components/paint.ts";
import { type Figure, type Setting, valuesOf } from "../../../components/scenes.ts";
import { type Content, styles } from "../../../components/view.ts";
import type { Layer } from "../../../engine/engine.ts";

type Named = [filter: number, caption: string][];

/** The side of a piece of the photo, in cells of the map. */
const PIECE = 5;
const PIECES = 4;
/** Of the maps that vary most, so many are searched for parts. */
const CANDIDATES = 32;

const fourAcross = (columns: Content[]) => html`<div class="gallery four">${columns}</div>`;

/** A few extreme cells must not leave the rest faint. */
const signedMap = (values: Float32Array, columns: number, floor = 0) => ({
  ...planeOf(values, columns),
  limit: limitOfMost(values, 0.98, floor),
});

/** Filters that read the photo, each above its map. */
export function coloursScene(setting: Setting, layer: Layer, filters: Named): Figure {
  const { engine, graph, load, subject } = setting;
  const [count, ...shape] = layer.weight_shape ?? [];
  const loaded = load(subject, ({ input }) =>
    Promise.all([valuesOf(setting, input, [layer]), engine.weight(layer.name)]),
  );
  const view = whenLoaded(loaded, ([[values], weight]) =>
    fourAcross(
      filters.map(([index, caption]) => {
        const kernel = split(weight.values, count)[index];
        const colours = pictureOf({ shape, values: kernel }, aboutGrey(limitOf(kernel), graph));
        // The floor keeps a colour's map faint on a grey photo.
        const map = signedMap(split(values, count)[index], layer.shape[2], Math.hypot(...kernel));
        return mapColumn(mapView(colours, { caption, className: "small" }), "↓", mapView(map));
      }),
    ),
  );
  return { view };
}

/**
 * Maps, each above the piece of the photo where it is strongest.
 * @param filters by default, those that stand out in different places
 */
export function piecesScene(setting: Setting, layer: Layer, filters?: Named): Figure {
  const { engine, graph, load, subject } = setting;
  const [first] = graph.layers;
  const side = layer.shape[2];
  const entry = filters ? layer.name : `${layer.name}:::${CANDIDATES}`;
  const loaded = load(subject, ({ input }) =>
    engine.activations(input, { layers: `${first.name},${entry}` }),
  );
  const view = whenLoaded(loaded, ({ tensors, channels }) => {
    const [photo, { shape, values }] = [first, layer].map(
      ({ name }) => tensors.get(name) as Tensor,
    );
    const maps = split(values, shape[0]);
    const named: Named =
      filters ??
      (channels?.[layer.name] ?? []).map((index, i) => [i, _("map %(index)s", { index })]);
    const peaks = named.map(([i, caption]) => ({ caption, ...peakOf(maps[i], side) }));
    return fourAcross(
      (filters ? peaks : apart(peaks)).map(({ caption, map, corner }) => {
        const [rows, columns] = corner.map((from) => upTo(PIECE).map((i) => from + i));
        const plane = planeOf(map, side, layer.typical_peak / 2, false);
        const piece = pictureOf(cut(photo, corner, photo.shape[2] / side), graph);
        return mapColumn(
          mapView(plane, { caption, marked: [rows, columns] }),
          "↓",
          mapView(piece, { label: _("Where it is strongest"), className: "smooth" }),
        );
      }),
    );
  });
  return { view };
}

/** The piece whose inner cells are highest, and how far they lead the rest of the map. */
function peakOf(map: Float32Array, side: number) {
  const inner = PIECE - 2;
  const places = side - PIECE + 1;
  const means = upTo(places ** 2).map((at) => {
    const [top, left] = placeIn(places, at);
    const cells = upTo(inner ** 2).map((i) => placeIn(inner, i));
    return sum(cells.map(([y, x]) => map[(top + 1 + y) * side + left + 1 + x])) / cells.length;
  });
  const best = argmax(means);
  const lead = means[best] - (2 * sum([...map])) / map.length;
  return { map, corner: placeIn(places, best), lead };
}

/** The clearest peaks whose pieces overlap by less than half. */
function apart<Peak extends ReturnType<typeof peakOf>>(peaks: Peak[]) {
  const kept: Peak[] = [];
  for (const peak of peaks.toSorted((a, b) => b.lead - a.lead)) {
    const isFar = ({ corner }: Peak) =>
      corner.some((at, axis) => Math.abs(at - peak.corner[axis]) > PIECE / 2);
    if (kept.every(isFar)) kept.push(peak);
  }
  return kept.slice(0, PIECES);
}

/** @param stride pixels of the photo for each cell */
function cut({ shape: [planes, rows, columns], values }: Tensor, corner: number[], stride: number) {
  const side = PIECE * stride;
  const [top, left] = corner.map((at) => at * stride);
  const piece = new Float32Array(planes * side * side);
  for (let line = 0; line < planes * side; line++) {
    const [plane, row] = placeIn(side, line);
    const from = (plane * rows + top + row) * columns + left;
    piece.set(values.subarray(from, from + side), line * side);
  }
  return { shape: [planes, side, side], values: piece };
}

/** The multiplications of two layers, and of one ordinary convolution in their place. */
export function costsOf(depthwise: Layer, mixing: Layer) {
  const ordinary = sizeOf(mixing.shape) * sizeOf(depthwise.weight_shape ?? []);
  const separable = sum([depthwise, mixing].map((layer) => layer.multiply_adds ?? 0));
  return { ordinary, separable, times: toTenths(ordinary / separable) };
}

/** One depthwise filter at work, above what the two ways cost. */
export function depthwiseScene(
  { engine, load, subject }: Setting,
  layer: Layer,
  index: number,
  { ordinary, separable }: ReturnType<typeof costsOf>,
): Figure {
  const loaded = load(subject, ({ input }) => engine.filterMaps(layer.name, index, input));
  const bar = (name: string, count: number) => html`
    <span>${name}</span>
    <span><i ${styles({ width: `${(100 * count) / ordinary}%` })}></i></span>
    <b>${counted(count)}</b>`;
  const view = whenLoaded(loaded, ({ inputs, weight, result }) => {
    const maps = [
      mapView(planeOf(inputs.values, inputs.shape[2], 0, false), { caption: _("One map") }),
      mapView(planeOf(weight.values, weight.shape[2]), { caption: _("Filter"), className: "lone" }),
      mapView(signedMap(result.values, layer.shape[2]), { caption: _("One new map") }),
    ];
    const costs = html`<div class="costs">
      ${bar(_("Ordinary"), ordinary)}${bar(_("Depthwise, then 1×1"), separable)}
    </div>`;
    return mapRows(mapRow(maps, ["∗", "="]), costs);
  });
  return { view };
}
