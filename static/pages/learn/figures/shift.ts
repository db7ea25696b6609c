/** The drawing, dragged about in front of three networks that only ever saw centred digits. */

import { clamp, folded } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { _, percent } from "../../../common/text.ts";
import { greyPlane, MapView, operator, planeOf } from "../../../components/map-view.ts";
import { pageOnly } from "../../../engine/engine.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const REACH = 7;
const NETWORKS = {
  "centred/dense": _("Dense"),
  "centred/lenet": "LeNet",
  "centred/global": _("LeNet, padded, with a global pool"),
};
/** LeNet's layers that are shown. */
const LAYERS = ["input", "relu1", "pool2"];

export const shift: Start = async ({ refresh }) => {
  const engines = await Promise.all(Object.keys(NETWORKS).map(pageOnly));
  const sliders = [_("Across"), _("Up, down")].map(
    (label, i) => new Slider(label, { min: -REACH, max: REACH, value: i ? -4 : 4 }, refresh),
  );
  const [before, after] = [0, 1].map(() => LAYERS.map(() => new MapView("")));
  const handle = after[0].onPoint((row, column) => {
    // The digit's middle goes to the pointer.
    for (const [i, at] of [column, row].entries())
      sliders[i].set(clamp(at - handle.canvas.width / 2, -REACH, REACH));
  }, true);
  const answers = Object.values(NETWORKS).map((name) => {
    const [label, sure] = [make("b", ""), make("span", "")];
    return { label, sure, element: make("p", "total", make("span", "", name), label, sure) };
  });
  const columns = LAYERS.map((_name, i) =>
    make("div", "map-column", before[i].element, operator("↓"), after[i].element),
  );
  return {
    element: make(
      "div",
      "map-row shift",
      ...columns,
      make("div", "answers", ...answers.map(({ element }) => element)),
    ),
    controls: sliders.map(({ element }) => element),
    async show({ pixels: { shape, values } }) {
      const [dx, dy] = sliders.map(({ value }) => value);
      const input = { tensor: folded([...values], shape), transform: { dx, dy } };
      const replies = await Promise.all(
        engines.map((engine, i) =>
          engine.moved(input, { layers: i === 1 ? LAYERS.join() : LAYERS[0] }),
        ),
      );
      for (const [i, { before: still, prediction }] of replies.entries()) {
        const { element, label, sure } = answers[i];
        element.classList.toggle("wrong", prediction.label !== still.label);
        setText(label, prediction.label ?? "–");
        setText(
          sure,
          prediction.probabilities ? percent(Math.max(...prediction.probabilities)) : _("No ink"),
        );
      }
      for (const [i, move] of replies[1].layers.entries()) {
        const [old, now] = [move.before, move.after].map((rows) => rows.flat());
        const columns = move.before.length;
        const shade = i ? planeOf([...old, ...now], columns, 1, false) : greyPlane(old, columns);
        before[i].name(_("%(name)s, before", { name: move.name })).show({ ...shade, values: old });
        after[i]
          .name(i ? _("%(name)s, now", { name: move.name }) : _("Drag it"))
          .show({ ...shade, values: now });
      }
      handle.place = [dy, dx].map((by) => by + shape[1] / 2);
    },
  };
};
