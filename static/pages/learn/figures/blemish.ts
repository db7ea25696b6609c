/** One white speck beside the drawing, through max and average pooling, round by round. */

import { largest, upTo } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { _, wholeShare } from "../../../common/text.ts";
import { greyPlane, MapView } from "../../../components/map-view.ts";
import { type Doubles, outputOf } from "../../../engine/playground/sliding.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const ROUNDS = 3;
const MODES = { max: _("Max"), average: _("Average") };

export const blemish: Start = ({ refresh }) => {
  let speck = [5, 27];
  const picture = new MapView(_("Drag the speck")).onPoint((row, column) => {
    speck = [row, column];
    refresh();
  }, true);
  const rows = Object.entries(MODES).map(([mode, name]) => ({
    mode,
    name,
    views: upTo(ROUNDS).map(() => new MapView("")),
  }));
  const slider = new Slider(_("Rounds"), { max: ROUNDS, value: ROUNDS }, refresh);
  const motion = slider.player();
  const lines = rows.map(({ views }) =>
    make("div", "map-row", ...views.map(({ element }) => element)),
  );
  return {
    element: make("div", "map-row blemish", picture.element, make("div", "map-column", ...lines)),
    controls: [motion.button, slider.element],
    motion,
    show({
      pixels: {
        shape: [, ...shape],
        values,
      },
    }) {
      const clean = { shape, values: Float64Array.from(values) };
      const spoiled = { shape, values: clean.values.with(speck[0] * shape[1] + speck[1], 1) };
      picture.show(greyPlane(spoiled.values, shape[1])).mark([speck[0]], [speck[1]]);
      for (const { mode, name, views } of rows) {
        let pair: Doubles[] = [clean, spoiled];
        for (const [round, view] of views.entries()) {
          pair = pair.map((input) => outputOf({ input, mode, size: 2 }));
          const [without, withIt] = pair;
          const left = wholeShare(
            largest(withIt.values.map((value, i) => value - without.values[i])),
          );
          const isMade = round < slider.value;
          const [row, column] = speck.map((at) => at >> (round + 1));
          view.name(isMade ? _("%(name)s: %(left)s left", { name, left }) : name);
          view
            .show(greyPlane(withIt.values, withIt.shape[1]), isMade ? Infinity : 0)
            .mark(isMade ? [row] : [], [column]);
        }
      }
    },
  };
};
