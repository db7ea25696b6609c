/** One white speck beside the drawing, through max and average pooling, round by round. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { largest, upTo } from "../../../common/arrays.ts";
import { _, wholeShare } from "../../../common/text.ts";
import { greyPlane, oneCell } from "../../../components/map-row.ts";
import { mapView } from "../../../components/map-view.ts";
import { type Doubles, outputOf } from "../../../engine/playground/sliding.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const ROUNDS = 3;
const MODES = { max: _("Max"), average: _("Average") };

export const blemish: Start = ({ subject }) => {
  const speck = signal([5, 27]);
  const choose = (row: number, column: number) => (speck.value = [row, column]);
  const rounds = new Slider(_("Rounds"), { max: ROUNDS, value: ROUNDS });
  const player = rounds.player();
  const view = () => {
    const { pixels } = subject();
    const [, ...shape] = pixels.shape;
    const [row, column] = speck.value;
    const clean = { shape, values: Float64Array.from(pixels.values) };
    const spoiled = { shape, values: clean.values.with(row * shape[1] + column, 1) };
    const picture = mapView(greyPlane(spoiled.values, shape[1]), {
      caption: _("Drag the speck"),
      marked: oneCell(speck.value),
      pointing: { choose, isDragged: true },
    });
    const rows = Object.entries(MODES).map(([mode, name]) =>
      pooled([clean, spoiled], mode, name, speck.value, rounds.value),
    );
    return html`<div class="map-row blemish">${picture}<div class="map-column">${rows}</div></div>`;
  };
  return { view, controls: [player, rounds], motion: player };
};

/**
 * @param pair the picture without the speck, and with it
 * @param made the later rounds are left empty
 */
function pooled(pair: Doubles[], mode: string, name: string, speck: number[], made: number) {
  const maps = upTo(ROUNDS).map((round) => {
    pair = pair.map((input) => outputOf({ input, mode, size: 2 }));
    const [clean, { shape, values }] = pair;
    const empty = values.map(() => Number.NaN);
    if (round >= made) return mapView(greyPlane(empty, shape[1]), { caption: name });
    const left = wholeShare(largest(values.map((value, i) => value - clean.values[i])));
    return mapView(greyPlane(values, shape[1]), {
      caption: _("%(name)s: %(left)s left", { name, left }),
      marked: oneCell(speck.map((at) => at >> (round + 1))),
    });
  });
  return html`<div class="map-row">${maps}</div>`;
}
