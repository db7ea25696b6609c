/** The architecture calculator: a stack of layers, and what each one makes and costs. */

import { sum } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { _, counted, dimensions } from "../../../common/text.ts";
import { Diagram } from "../../../components/diagram/diagram.ts";
import { Sketch } from "../../../components/diagram/sketch.ts";
import type { Architecture, LayerCost } from "../../../engine/api.d.ts";
import { architectureOf } from "../../../engine/playground/stack.ts";
import { stackInPyTorch } from "../code/stack.ts";
import { conv, EXAMPLES, pool } from "../examples/architecture.ts";
import { pairOf } from "../nested.ts";
import { Controls } from "../parts/controls.ts";
import { among, checking, orNull, type Range, record, within } from "../rules.ts";
import type { Context, Solution, Tab } from "../types.ts";

export type Layer = {
  kind: "conv" | "residual" | "pool" | "relu" | "flatten" | "linear";
  [setting: string]: any;
};
export type Doc = { input: number[]; layers: Layer[] };

const MOST_LAYERS = 200;
const COUNT = { least: 1, most: 100_000 };
const SIDE = { least: 1, most: 10_000, pairs: true };
const STRIDE: [string, Range] = [_("Stride"), SIDE];
const PADDING: [string, Range] = [_("Padding"), { ...SIDE, least: 0 }];

const KINDS: Record<
  Layer["kind"],
  {
    name: string;
    fresh: Layer;
    needs?: "maps" | "vector";
    settings: Record<string, [string, Range]>;
  }
> = {
  conv: {
    name: _("Convolution"),
    fresh: conv(16, 3),
    needs: "maps",
    settings: {
      filters: [_("Filters"), COUNT],
      kernel: [_("Kernel size"), SIDE],
      stride: STRIDE,
      padding: [PADDING[0], { ...PADDING[1], words: ["same", "full"] }],
      dilation: [_("Dilation"), SIDE],
    },
  },
  pool: {
    name: _("Pooling"),
    fresh: pool(2),
    needs: "maps",
    settings: {
      size: [_("Window"), { ...SIDE, words: ["global"] }],
      stride: STRIDE,
      padding: PADDING,
    },
  },
  residual: {
    name: _("Residual block"),
    fresh: { kind: "residual", kernel: 3 },
    needs: "maps",
    settings: { kernel: [_("Kernel size"), SIDE] },
  },
  relu: { name: _("ReLU"), fresh: { kind: "relu" }, settings: {} },
  flatten: { name: _("Flatten"), fresh: { kind: "flatten" }, settings: {} },
  linear: {
    name: _("Dense"),
    fresh: { kind: "linear", units: 10 },
    needs: "vector",
    settings: { units: [_("Units"), COUNT] },
  },
};

const HEADINGS = [
  _("Output"),
  _("Weights"),
  _("Multiply-adds"),
  _("Receptive field"),
  _("Weights if dense"),
];

const LAYER_TESTS = Object.entries(KINDS).map(([kind, { fresh, settings }]) => {
  const tests = Object.entries(settings).map(([key, [, range]]) => [
    key,
    fresh[key] === null ? orNull(within(range)) : within(range),
  ]);
  return record({ kind: among(kind), ...Object.fromEntries(tests) });
});

export const architecture: Tab<Doc> = {
  title: _("Architecture"),
  about: _("Stack layers, and read what each one makes and what it costs."),
  examples: EXAMPLES,
  check: checking({
    input: (given) =>
      given?.length === 3 && within(COUNT)(given[0]) && within(SIDE)(given.slice(1)),
    layers(given) {
      if (given?.length > MOST_LAYERS)
        throw new Refusal(_("This page stacks %(most)s layers at most.", { most: MOST_LAYERS }));
      return (
        Array.isArray(given) && given.every((layer) => LAYER_TESTS.some((test) => test(layer)))
      );
    },
  }),
  open: (context) => new ArchitectureView(context),
};

/** Past 2^53, the last digits would be made up. */
const tally = (count: number) =>
  Number.isSafeInteger(count) ? counted(count) : `≈${count.toExponential(3).replace("+", "")}`;

function button(label: string, sign: string, press: () => void) {
  const made = Object.assign(make("button", sign ? "icon-button" : "button", sign || label), {
    title: label,
    ariaLabel: label,
  });
  made.addEventListener("click", press);
  return made;
}

/** @param share of the largest in its column */
function figureCell(label: string, text: string, share = 0) {
  const cell = make("td", text ? "amount" : "amount empty", make("small", "", label), text);
  cell.style.setProperty("--share", `${share}`);
  return cell;
}

export class ArchitectureView {
  settings;
  scene;
  #body = make("tbody", "");
  #totals = make("tfoot", "");
  #parameters = make("p", "parameters");
  #problem = make("p", "notice");
  #diagram = new Diagram();
  #kinds = "?";
  isWide = true;
  adding = make(
    "div",
    "adding",
    ...Object.values(KINDS).map(({ name, fresh }) =>
      button(`+ ${name}`, "", () => this.#add(fresh)),
    ),
  );
  foot = [
    make(
      "p",
      "note",
      _(
        "“Weights if dense” is what a dense layer with the same input and output would take. A bar is a layer’s share of the total. A receptive field is counted in the input’s pixels, padding included.",
      ),
    ),
  ];
  #context;
  #controls;
  #fields;

  constructor(context: Context<Doc>) {
    this.#context = context;
    this.#controls = new Controls(context);
    this.#fields = new Controls(context);
    this.#problem.role = "alert";
    this.settings = [
      this.#controls.stepper(
        _("Input"),
        {
          get: ({ input }) => input.slice(1),
          set: (size, { input }) => ({ input: [input[0], ...pairOf(size)] }),
        },
        SIDE,
      ),
      this.#controls.stepper(
        _("Channels"),
        { get: ({ input }) => input[0], set: (n, { input }) => ({ input: input.with(0, n) }) },
        COUNT,
      ),
      this.adding,
    ];
    const headings = [_("Layer"), _("Settings"), ...HEADINGS, _("Order")].map((text) =>
      make("th", "", text),
    );
    const table = make(
      "table",
      "stack",
      make("thead", "", make("tr", "", ...headings)),
      this.#body,
      this.#totals,
    );
    this.scene = [this.#diagram.element, table, this.#parameters];
  }

  show(doc: Doc) {
    const kinds = doc.layers.map(({ kind }) => kind).join();
    if (kinds !== this.#kinds) {
      this.#fields = new Controls(this.#context);
      this.#body.replaceChildren(...doc.layers.map(({ kind }, index) => this.#row(kind, index)));
    }
    this.#kinds = kinds;
    this.#controls.show(doc);
    this.#fields.show(doc);
  }

  async solve(doc: Doc): Promise<Solution> {
    let fault: Refusal | undefined;
    let cost: Architecture;
    try {
      cost = architectureOf(doc.input, doc.layers);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [fault, cost] = [error, architectureOf(doc.input, doc.layers.slice(0, error.layer))];
    }
    return {
      planes: [],
      show: () => {
        const sketch = new Sketch(doc.input);
        sketch.stack(sketch.input, ...doc.layers.slice(0, fault?.layer));
        this.#diagram.show(sketch.layers);
        this.#showCosts(cost, fault);
      },
      code: async () => {
        if (fault) throw fault;
        return {
          pytorch: stackInPyTorch(
            doc,
            cost.layers.map(({ shape }) => shape),
          ),
        };
      },
    };
  }

  #showCosts({ layers, parameters, multiply_adds: work }: Architecture, fault?: Refusal) {
    const weights = sum(layers.map((layer) => layer.weight_count));
    for (const [i, row] of [...this.#body.rows].entries()) {
      for (const old of row.querySelectorAll(".amount")) old.remove();
      row.classList.toggle("invalid", i === fault?.layer);
      const blank = Object.assign(
        make("td", "amount fault", i === fault?.layer ? this.#problem : ""),
        { colSpan: HEADINGS.length },
      );
      row.cells[1].after(...(layers[i] ? figuresOf(layers[i], weights, work) : [blank]));
    }
    setText(this.#problem, fault?.message ?? "");
    const sums = ["", tally(weights), tally(work), "", ""].map((text, i) =>
      figureCell(HEADINGS[i], text),
    );
    const title = Object.assign(make("th", "", _("In all")), { colSpan: 2, scope: "row" });
    this.#totals.replaceChildren(make("tr", "", title, ...sums, make("td", "")));
    this.#totals.hidden = this.#parameters.hidden = !!fault;
    setText(
      this.#parameters,
      _("With the biases, %(count)s parameters.", { count: tally(parameters) }),
    );
  }

  #row(kind: Layer["kind"], index: number) {
    const { name, settings } = KINDS[kind];
    const fields = Object.entries(settings).map(([key, [label, range]]) => {
      const { caption, input } = this.#fields.field(
        label,
        {
          get: ({ layers: { [index]: layer } }) =>
            layer[key] ?? (layer.size === "global" ? 1 : layer.size),
          set: (value, { layers }) => ({
            layers: layers.with(index, { ...layers[index], [key]: value }),
          }),
        },
        range,
      );
      return make("span", key, caption, input);
    });
    const move = (by: number, which: number) => {
      const { layers } = this.#context.doc();
      const rest = layers.toSpliced(index, 1);
      if (by && !layers[index + by]) return;
      this.#context.update({ layers: by ? rest.toSpliced(index + by, 0, layers[index]) : rest });
      const row = this.#body.rows[index + by] ?? this.#body.rows[index - 1];
      row?.querySelectorAll("button")[which].focus();
    };
    const order = [
      this.#inserter(index),
      button(_("Move layer %(index)s up", { index }), "↑", () => move(-1, 0)),
      button(_("Move layer %(index)s down", { index }), "↓", () => move(1, 1)),
      button(_("Remove layer %(index)s", { index }), "×", () => move(0, 2)),
    ];
    const title = Object.assign(make("th", "", make("small", "", `${index}`), " ", name), {
      scope: "row",
    });
    return make(
      "tr",
      "",
      title,
      make("td", "fields", make("div", "", ...fields)),
      make("td", "order", make("div", "", ...order)),
    );
  }

  /** A menu of the layers that can go in above this one. */
  #inserter(index: number) {
    const label = _("Insert a layer above layer %(index)s", { index });
    const options = Object.entries(KINDS).map(([kind, { name }]) => new Option(name, kind));
    const menu = make("select", "icon-button", new Option("+", ""), ...options);
    menu.addEventListener("change", () => {
      const { fresh } = KINDS[menu.value as Layer["kind"]];
      menu.value = "";
      this.#insert(index, [fresh]);
      this.#body.rows[index].querySelector("select")?.focus();
    });
    return Object.assign(menu, { title: label, ariaLabel: label });
  }

  /** A layer that needs maps goes before the flatten, and the first dense one brings its own. */
  #add(layer: Layer) {
    const { layers } = this.#context.doc();
    const { needs } = KINDS[layer.kind];
    const flat = layers.findIndex(({ kind }) => kind === "flatten");
    const at = flat >= 0 && needs === "maps" ? flat : layers.length;
    this.#insert(at, flat < 0 && needs === "vector" ? [KINDS.flatten.fresh, layer] : [layer]);
  }

  #insert(at: number, added: Layer[]) {
    const { layers } = this.#context.doc();
    try {
      this.#context.update({ layers: layers.toSpliced(at, 0, ...added) });
    } catch (error) {
      this.#context.tell(reasonFor(error));
    }
  }
}

/** @param weights the whole stack's */
function figuresOf(cost: LayerCost, weights: number, work: number) {
  const { shape, weight_count: own, multiply_adds: steps, receptive_field: field } = cost;
  const dense = cost.dense_weight_count;
  const texts = [
    dimensions(shape),
    tally(own),
    tally(steps),
    dimensions(field ?? []),
    dense ? tally(dense) : "",
  ];
  const shares = [0, own / weights, steps / work];
  return texts.map((text, i) => figureCell(HEADINGS[i], text, shares[i] || 0));
}
