/** The editor of a stack of layers, with its diagram and what each layer makes and costs. */

import { sum } from "../common/arrays.ts";
import { make, setText } from "../common/dom.ts";
import { Refusal, reasonFor } from "../common/errors.ts";
import { _, counted, dimensions } from "../common/text.ts";
import type { Architecture, LayerCost } from "../engine/api.d.ts";
import { architectureOf } from "../engine/stack/costs.ts";
import { GraphBuilder } from "../engine/stack/graph.ts";
import { KINDS, type Layer, type Stack } from "../engine/stack/layers.ts";
import type { Owner } from "./controls.ts";
import { Controls } from "./controls.ts";
import { Diagram } from "./diagram/diagram.ts";

const HEADINGS = [
  _("Output"),
  _("Weights"),
  _("Multiply-adds"),
  _("Receptive field"),
  _("Weights if dense"),
];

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

export class StackEditor {
  /** The diagram and the table. */
  elements;
  #body = make("tbody", "");
  #totals = make("tfoot", "");
  parameters = make("p", "parameters");
  #problem = make("p", "notice");
  #diagram = new Diagram();
  #kinds = "?";
  adding = make(
    "div",
    "adding",
    ...Object.values(KINDS).map(({ name, fresh }) =>
      button(`+ ${name}`, "", () => this.#add(fresh)),
    ),
  );
  #context;
  #fields;

  constructor(context: Owner<Stack>) {
    this.#context = context;
    this.#fields = new Controls(context);
    this.#problem.role = "alert";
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
    this.elements = [this.#diagram.element, table];
  }

  show(doc: Stack) {
    const kinds = doc.layers.map(({ kind }) => kind).join();
    if (kinds !== this.#kinds) {
      this.#fields = new Controls(this.#context);
      this.#body.replaceChildren(...doc.layers.map(({ kind }, index) => this.#row(kind, index)));
    }
    this.#kinds = kinds;
    this.#fields.show(doc);
  }

  showCosts(doc: Stack) {
    const { cost, fault } = validPart(doc);
    const graph = new GraphBuilder(doc.input);
    graph.stack(graph.input, ...doc.layers.slice(0, fault?.layer));
    this.#diagram.show(graph.layers);
    this.#fillTable(cost, fault);
  }

  #fillTable({ layers, parameters, multiply_adds: work }: Architecture, fault?: Refusal) {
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
    this.#totals.hidden = this.parameters.hidden = !!fault;
    setText(
      this.parameters,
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

/** The costs of the layers before the first that is not valid, and that layer's fault. */
function validPart({ input, layers }: Stack): { cost: Architecture; fault?: Refusal } {
  try {
    return { cost: architectureOf(input, layers) };
  } catch (fault) {
    if (!(fault instanceof Refusal)) throw fault;
    return { cost: architectureOf(input, layers.slice(0, fault.layer)), fault };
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
