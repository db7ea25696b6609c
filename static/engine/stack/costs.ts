/** The size and cost of each layer in a stack, from the layers' settings alone. */

import { sizeOf, sum } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Architecture, LayerCost } from "../api.d.ts";
import { GraphBuilder, type GraphLayer, type LayerSettings } from "./graph.ts";

/** What a unit sees of the input, and how far apart units lie. */
type Field = { span: number[]; stride: number[] };

const WIDEST_FIELD = 1e12;

/**
 * The first layer that is not valid is refused, with its index as the refusal's `layer`.
 * @param input channels, rows and columns
 * @param layers as the API's `architecture` takes them
 */
export function architectureOf(input: number[], layers: LayerSettings[]): Architecture {
  const graph = new GraphBuilder(input);
  let field: Field = { span: [1, 1], stride: [1, 1] };
  const costs = layers.map((layer, index) => {
    try {
      const count = graph.layers.length;
      const source = graph.layers[count - 1];
      const { shape } = graph.stack(source, layer);
      const made = graph.layers.slice(count);
      field = made.reduce(widened, field);
      return {
        shape,
        weight_count: sum(made.map((one) => sizeOf(one.weight_shape ?? [0]))),
        ...totalsOf(made),
        dense_weight_count: layer.kind === "conv" ? sizeOf(source.shape) * sizeOf(shape) : null,
        receptive_field: shape.length > 1 ? field.span : null,
      } as LayerCost;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const label = _("Layer %(index)s (%(kind)s)", { index, kind: layer.kind });
      const reason = error.message[0].toLowerCase() + error.message.slice(1);
      throw Object.assign(new Refusal(_("%(label)s: %(reason)s", { label, reason })), {
        layer: index,
      });
    }
  });
  return { layers: costs, ...totalsOf(graph.layers) };
}

const totalsOf = (layers: GraphLayer[]) => ({
  parameters: sum(layers.map((layer) => layer.parameters)),
  multiply_adds: sum(layers.map((layer) => layer.multiply_adds ?? 0)),
});

function widened(field: Field, { window }: GraphLayer): Field {
  if (!window) return field;
  const { size, stride, dilation } = window;
  const span = field.span.map((seen, i) => seen + (size[i] - 1) * dilation[i] * field.stride[i]);
  if (Math.max(...span) > WIDEST_FIELD)
    throw new Refusal(
      _("Its receptive field is wider than %(most)s pixels.", { most: WIDEST_FIELD }),
    );
  return { span, stride: field.stride.map((step, i) => step * stride[i]) };
}
