/** A unit's working, for each kind of layer. Its terms and result come from the `working` route. */

import { sum, upTo } from "../../common/arrays.js";
import { make } from "../../common/dom.js";
import { _, decimal, percent } from "../../common/text.js";
import { figure } from "../../common/tiles.js";
import { captionOf, placeOf, written } from "../captions.js";
import * as parts from "./parts.js";
import { convolution, dense } from "./weighted.js";

/** @import {Working} from "../../common/api.js" */
/** @import {Content, Context} from "./parts.js" */

/** @typedef {(context: Context, working: Working) => Content[]} Explanation */

const FIRST_CLASSES = 12;
/** The kinds whose working has no arithmetic that rounding could upset. */
const COPIES = ["input", "relu", "flatten", "concat", "other"];

/** @type {Explanation} */
export function unitPanel(context, working) {
  const explain = EXPLANATIONS[working.kind] ?? unexplained;
  const isSum = !working.winner && !COPIES.includes(working.kind);
  return [
    ...explain(context, working),
    ...(isSum ? [parts.roundingNote()] : []),
    ...onward(context, working),
    ...field(working),
  ];
}

/** @type {Explanation} */
function pool(context, { inputs, reads, winner, divisor, value }) {
  const { wiring } = context;
  const [cells] = reads;
  const columns = cells.indices[2].length;
  const values = inputs.flat();
  const links = { wiring, units: wiring.unitsIn(cells) };
  const grid = parts.numberGrid(
    values,
    columns,
    parts.shadeOf(context, cells.layer, values),
    links,
  );
  grid.classList.toggle("roomy", columns <= 3);
  const window = figure(_("Window of %(source)s", { source: cells.layer }), grid);
  if (!winner) {
    return [
      parts.sentence(_("The average of the window.")),
      window,
      parts.ledger(
        [_("Their sum"), sum(values)],
        [_("Divided by"), String(divisor)],
        [_("Value"), value],
      ),
    ];
  }
  const place = winner[0] * columns + winner[1];
  grid.children[place]?.classList.add("winner");
  const [row, column] = winner.map((index, axis) => cells.indices[1 + axis][index]);
  const isTie = values.filter((each) => each === values[place]).length > 1;
  return [
    parts.sentence(
      isTie
        ? _("Several cells share the largest value; the first of them is marked.")
        : _(
            "The largest value wins: that of row %(row)s, column %(column)s. The rest are dropped.",
            { row, column },
          ),
    ),
    window,
    parts.ledger([_("Value"), value]),
  ];
}

/** @type {Explanation} */
function relu(context, working) {
  const [input] = working.inputs;
  const formula = _("max(0, %(input)s)", { input: decimal(input) });
  return [
    parts.sentence(
      input > 0
        ? _("Its input is positive, so ReLU passes it on unchanged.")
        : _("Its input is not positive, so ReLU gives 0: this unit is off."),
    ),
    parts.ledger(...sources(context, working), [formula, working.value]),
  ];
}

/** @type {Explanation} */
function activation(context, working) {
  return [
    parts.sentence(captionOf(context.layer)),
    parts.ledger(...sources(context, working), [written(working.formula), working.value]),
  ];
}

/** @type {Explanation} */
function add(context, working) {
  const { shortcut, value } = working;
  if (shortcut === undefined) return plainSum(context, working);
  const roles = [_("Input, by the skip"), _("+ Correction")];
  const lines = sources(context, working);
  if (shortcut) lines.reverse();
  for (const [i, line] of lines.entries()) line.prepend(make("em", "role", roles[i]));
  return [
    parts.sentence(
      _("The block’s input comes by the skip, and its layers only add a correction to it."),
    ),
    parts.ledger(...lines, [_("Value"), value]),
  ];
}

/** @type {Explanation} */
function softmax(context, { kind, inputs, exponentials, reads, value }) {
  const { wiring, selection, choices } = context;
  const total = sum(exponentials);
  const ranked = upTo(inputs.length).sort((a, b) => inputs[b] - inputs[a]);
  const listed = [...new Set([...ranked.slice(0, FIRST_CLASSES * choices.more), selection.at])];
  const rows = listed
    .sort((a, b) => a - b)
    .map((at) => {
      const unit = { layer: reads[0].layer, at };
      const steps = [inputs[at], inputs[at] - inputs[ranked[0]], exponentials[at]];
      const figures = steps.map((n) => make("span", "", decimal(n)));
      const own = at === selection.at ? "own" : "";
      const share = make("b", "", percent(exponentials[at] / total));
      const name = make("span", "", placeOf(wiring, unit));
      name.title = placeOf(wiring, unit);
      return parts.term(unit, own, name, ...figures, share);
    });
  const titles = ["", _("Score"), _("− largest"), _("exp"), _("Its share")].map((title) =>
    make("span", "", title),
  );
  return [
    parts.sentence(
      _(
        "The largest score is subtracted from every score, and exp makes each positive. A class gets its share of the total.",
      ),
    ),
    make("div", "scores", make("p", "titles", ...titles), ...rows),
    ...parts.moreButton(context, inputs.length - listed.length),
    parts.ledger(
      [_("This class’s exp"), exponentials[selection.at]],
      [_("÷ the sum of every exp"), total],
      [kind === "softmax" ? _("Value") : _("The logarithm of that"), value],
    ),
  ];
}

/** @type {Explanation} */
function batchnorm(context, working) {
  return [
    parts.sentence(captionOf(context.layer)),
    parts.ledger(
      ...sources(context, working),
      [_("Less the mean"), working.mean],
      [_("Divided by the deviation"), working.deviation],
      [_("Times the scale"), working.scale],
      [_("Plus the shift"), working.shift],
      [_("Value"), working.value],
    ),
  ];
}

/**
 * @param {(context: Context) => string} words
 * @returns {Explanation}
 */
function plain(words) {
  return (context, working) => [
    parts.sentence(words(context)),
    parts.ledger(...sources(context, working), [_("Value"), working.value]),
  ];
}

const copy = plain(() => _("The same number, only in another place."));
const plainSum = plain(() => _("The sum of the same cell in each of its sources."));
const unexplained = plain(({ layer }) => captionOf(layer));

/** @type {Record<string, Explanation>} */
const EXPLANATIONS = {
  input: plain(() => _("A pixel of the input: the trail ends here.")),
  conv: convolution,
  linear: dense,
  add,
  activation,
  logsoftmax: softmax,
  flatten: copy,
  concat: copy,
  pool,
  relu,
  softmax,
  batchnorm,
};

/**
 * A line for each source of a unit that reads one number from it.
 * @param {Context} context
 * @param {Working} working
 */
function sources({ wiring }, { reads, inputs }) {
  return reads.flatMap((cells, i) => {
    const [unit] = wiring.unitsIn(cells);
    if (!unit) return [];
    const label = _("%(layer)s, %(place)s", { layer: unit.layer, place: placeOf(wiring, unit) });
    return [parts.term(unit, "", ...parts.entry(label, inputs[i]))];
  });
}

/**
 * What the ReLU that follows does with the value, if one does.
 * @type {Explanation}
 */
function onward({ wiring, layer, selection }, { value }) {
  const next = wiring.layers.find(
    ({ kind, sources }) => kind === "relu" && sources[0] === layer.name,
  );
  if (!next) return [];
  const words =
    value > 0
      ? _("Next, %(name)s keeps it, as it is positive.", { name: next.name })
      : _("Next, %(name)s turns it to 0.", { name: next.name });
  return [parts.term({ layer: next.name, at: selection.at }, "onward", words)];
}

/**
 * @param {Working} working
 * @returns {Content[]}
 */
function field({ kind, region, reads }) {
  if (kind === "input") return [];
  const seen = region
    ? _("It sees rows %(top)s–%(bottom)s and columns %(left)s–%(right)s of the input.", region)
    : _("It sees only padding.");
  const hint = reads.length
    ? [make("p", "note", _("Press an input to see where that came from."))]
    : [];
  return [make("p", "note", seen), ...hint];
}
