/** The editor of a stack of layers, with its diagram and what each layer makes and costs. */

import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { sum } from "../common/arrays.ts";
import { Refusal, reasonFor } from "../common/errors.ts";
import { _, counted, dimensions } from "../common/text.ts";
import type { Architecture, LayerCost } from "../engine/api.d.ts";
import { architectureOf } from "../engine/stack/costs.ts";
import { GraphBuilder } from "../engine/stack/graph.ts";
import { KINDS, type Layer, type Stack, titleOf, withActivation } from "../engine/stack/layers.ts";
import { Controls, type Owner } from "./controls.ts";
import { Diagram } from "./diagram/diagram.ts";
import { type Content, styles } from "./view.ts";

const HEADINGS = [
  _("Output"),
  _("Weights"),
  _("Multiply-adds"),
  _("Receptive field"),
  _("Weights if dense"),
];

export class StackEditor {
  /** The fields of the layers. Its `mistake` says what is wrong with them. */
  fields;
  #diagram = new Diagram();
  #kinds = "";
  #owner;
  #tell;
  #activation;

  /**
   * @param tell says why a layer cannot be added
   * @param activation what takes the place of the ReLUs
   */
  constructor(owner: Owner<Stack>, tell: (words: string) => void, activation = () => "relu") {
    this.#activation = activation;
    this.#owner = owner;
    this.#tell = tell;
    this.fields = new Controls(owner);
  }

  /** The diagram and the table. */
  view() {
    const { input, layers } = this.#owner.doc();
    const stack = { input, layers: withActivation(layers, this.#activation()) };
    const kinds = stack.layers.map(({ kind }) => kind).join();
    if (kinds !== this.#kinds) this.fields.forget();
    this.#kinds = kinds;
    const { cost, fault } = validPart(stack);
    const weights = sum(cost.layers.map((layer) => layer.weight_count));
    const rows = stack.layers.map((layer, index) => {
      const own = cost.layers[index];
      const problem = index === fault?.layer ? fault.message : "";
      const figures = own ? figuresOf(own, weights, cost.multiply_adds) : faultCell(problem);
      return this.#row(layer, index, figures, !!problem);
    });
    const headings = [_("Layer"), _("Settings"), ...HEADINGS, _("Order")];
    const totals = figureCells(["", tally(weights), tally(cost.multiply_adds), "", ""]);
    return html`
      ${guard([JSON.stringify(stack)], () => this.#drawn(stack, fault))}
      <table class="stack">
        <thead><tr>${headings.map((text) => html`<th>${text}</th>`)}</tr></thead>
        <tbody>${rows}</tbody>
        <tfoot ?hidden=${!!fault}>
          <tr><th colspan="2" scope="row">${_("In all")}</th>${totals}<td></td></tr>
        </tfoot>
      </table>`;
  }

  /** A button for each kind of layer. */
  adding() {
    const buttons = Object.values(KINDS).map(
      ({ fresh }) =>
        html`<button class="button" @click=${() => this.#add(fresh)}>+ ${this.#titleOf(fresh)}</button>`,
    );
    return html`<div class="adding">${buttons}</div>`;
  }

  #titleOf(layer: Layer) {
    return titleOf({ ...layer, activation: this.#activation() });
  }

  #drawn({ input, layers }: Stack, fault?: Refusal) {
    const graph = new GraphBuilder(input);
    graph.stack(graph.input, ...layers.slice(0, fault?.layer));
    this.#diagram.show(graph.layers);
    return this.#diagram.element;
  }

  #row(layer: Layer, index: number, figures: Content, isInvalid: boolean) {
    const { settings, switches = {} } = KINDS[layer.kind];
    const fields = Object.entries(settings).map(([key, [label, range]]) => {
      const binding = {
        get: () => layer[key] ?? (layer.size === "global" ? 1 : layer.size),
        set: (value: unknown, { layers }: Stack) => ({
          layers: layers.with(index, { ...layers[index], [key]: value }),
        }),
      };
      const { caption, input } = this.fields.field(label, binding, range, `${index} ${key}`);
      return html`<span class=${key}>${caption}${input}</span>`;
    });
    const toggles = Object.entries(switches).map(([key, label]) =>
      this.fields.toggle(label, {
        get: () => layer[key] ?? true,
        set(isOn: boolean, { layers }: Stack) {
          const { [key]: _old, ...rest } = layers[index];
          return { layers: layers.with(index, (isOn ? rest : { ...rest, [key]: false }) as Layer) };
        },
      }),
    );
    const mover = (label: string, sign: string, by: number) =>
      html`<button class="icon-button" title=${label} aria-label=${label} value=${by}
        @click=${(event: Event) => this.#move(index, by, event)}>${sign}</button>`;
    return html`<tr class=${isInvalid ? "invalid" : ""}>
      <th scope="row"><small>${index}</small> ${titleOf(layer)}</th>
      <td class="fields"><div>${fields}${toggles}</div></td>
      ${figures}
      <td class="order"><div>
        ${this.#inserter(index)}
        ${mover(_("Move layer %(index)s up", { index }), "↑", -1)}
        ${mover(_("Move layer %(index)s down", { index }), "↓", 1)}
        ${mover(_("Remove layer %(index)s", { index }), "×", 0)}
      </div></td>
    </tr>`;
  }

  /** The focus goes with the layer. With `by` 0, the layer is removed. */
  #move(index: number, by: number, { target }: Event) {
    const { layers } = this.#owner.doc();
    const { rows } = (target as Element).closest("tbody") as HTMLTableSectionElement;
    const rest = layers.toSpliced(index, 1);
    if (!layers[index + by]) return;
    this.#owner.update({ layers: by ? rest.toSpliced(index + by, 0, layers[index]) : rest });
    const row = rows[index + by] ?? rows[index - 1];
    row?.querySelector<HTMLElement>(`button[value="${by}"]`)?.focus();
  }

  /** A menu of the layers that can go in above this one. */
  #inserter(index: number) {
    const label = _("Insert a layer above layer %(index)s", { index });
    const options = Object.entries(KINDS).map(
      ([kind, { fresh }]) => html`<option value=${kind}>${this.#titleOf(fresh)}</option>`,
    );
    const choose = ({ target }: Event) => {
      const menu = target as HTMLSelectElement;
      const { fresh } = KINDS[menu.value as Layer["kind"]];
      menu.value = "";
      this.#insert(index, [fresh]);
    };
    return html`<select class="icon-button" title=${label} aria-label=${label} @change=${choose}>
      <option value="">+</option>${options}
    </select>`;
  }

  /** A layer that needs maps goes before the flatten, and the first dense one brings its own. */
  #add(layer: Layer) {
    const { layers } = this.#owner.doc();
    const { needs } = KINDS[layer.kind];
    const flat = layers.findIndex(({ kind }) => kind === "flatten");
    const at = flat >= 0 && needs === "maps" ? flat : layers.length;
    this.#insert(at, flat < 0 && needs === "vector" ? [KINDS.flatten.fresh, layer] : [layer]);
  }

  #insert(at: number, added: Layer[]) {
    const { layers } = this.#owner.doc();
    try {
      this.#owner.update({ layers: layers.toSpliced(at, 0, ...added) });
    } catch (error) {
      this.#tell(reasonFor(error));
    }
  }
}

/** Nothing, if a layer is not valid. */
export function parameterCount(stack: Stack) {
  const { cost, fault } = validPart(stack);
  const words = _("With the biases, %(count)s parameters.", { count: tally(cost.parameters) });
  return fault ? null : html`<p class="parameters">${words}</p>`;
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

/** Past 2^53, the last digits would be made up. */
const tally = (count: number) =>
  Number.isSafeInteger(count) ? counted(count) : `≈${count.toExponential(3).replace("+", "")}`;

/** @param shares of each column's total */
const figureCells = (texts: string[], shares: number[] = []) =>
  texts.map(
    (text, i) => html`<td class="amount ${text ? "" : "empty"}"
      ${styles({ "--share": shares[i] || 0 })}><small>${HEADINGS[i]}</small>${text}</td>`,
  );

const faultCell = (problem: string) =>
  html`<td class="amount fault ${problem ? "" : "empty"}" colspan=${HEADINGS.length}
    >${problem ? html`<p class="notice" role="alert">${problem}</p>` : null}</td>`;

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
  return figureCells(texts, [0, own / weights, steps / work]);
}
