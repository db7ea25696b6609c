/** The steps of the tour, worked out from the graph, with their words. */

import { sizeOf } from "../../../common/arrays.ts";
import { _, dimensions } from "../../../common/text.ts";
import { galleryScene } from "../../../components/gallery.ts";
import {
  deeperScene,
  denseScene,
  type Figure,
  layerOf,
  type Model,
  pixelsScene,
  type Setting,
  windowScene,
} from "../../../components/scenes.ts";
import { voteScene } from "../../../components/vote.ts";
import type { Layer } from "../../../engine/engine.ts";
import { isMaps } from "../../../engine/reads.ts";
import { hasFilters, kindOf } from "../kinds/kinds.ts";

export interface Step {
  /** Links hold it. */
  id: string;
  title: string;
  words: string;
  /** The layer whose most active channel its scene follows. */
  followed?: Layer;
  /** Without one, the network itself is shown. */
  scene?: (setting: Setting) => Figure;
}

const VOTE: Step = {
  id: "vote",
  title: _("The vote"),
  words: _(
    "The last layers weigh all this evidence, and give each class a score. The scores become probabilities that add up to 1, and the highest is the answer.",
  ),
  scene: voteScene,
};

const END: Step = {
  id: "end",
  title: _("The whole network"),
  words: _("Press any cell to see the sum that made it."),
};

/** In the order of the layers. A step is left out if the network has nothing of its kind. */
export function stepsOf(model: Model): Step[] {
  const { layers } = model.graph;
  const isPlain = (one: Layer) =>
    hasFilters(one) && (kindOf(one).hasKernels ? isMaps(one) : one.shape.length === 1);
  const [first, second] = layers.filter(isPlain);
  const later = layers.slice(layers.indexOf(first), -1);
  const activation = later.find((one) => ["relu", "activation"].includes(one.kind));
  const pool = later.find((one) => one.mode && isMaps(layerOf(model, one.sources[0])));
  // One map is followed for as long as the layers keep their channels.
  const followed =
    activation && activation.shape[0] === first?.shape[0]
      ? layerOf(model, activation.sources[0])
      : first;
  const follow = (layer: Layer) => (layer.shape[0] === first.shape[0] ? followed : layer);
  const at = (layer: Layer | undefined) => (layer ? layers.indexOf(layer) : layers.length);
  const placed: [number, Step | false | undefined][] = [
    [0, isMaps(layers[0]) && pixelsStep(model)],
    [at(first), first && { ...filterStep(first), followed }],
    [at(activation), activation && { ...activationStep(activation), followed: follow(activation) }],
    [at(pool), pool && { ...poolStep(model, pool), followed: follow(pool) }],
    [at(second) - 0.5, first?.shape[0] > 1 && galleryStep(first)],
    [at(second), second && !second.per_class && { ...deeperStep(second), followed: second }],
    [layers.length, VOTE],
    [Infinity, END],
  ];
  return placed.sort(([a], [b]) => a - b).flatMap(([, step]) => step || []);
}

function pixelsStep(model: Model): Step {
  const { shape } = model.graph.layers[0];
  return {
    id: "pixels",
    title: _("Pixels are numbers"),
    words: _(
      "The network never sees a picture. It gets %(size)s numbers, which are larger where the picture is brighter. Point at the picture to read them, or draw your own.",
      { size: dimensions(shape[0] > 1 ? shape : shape.slice(1)) },
    ),
    scene: pixelsScene,
  };
}

function filterStep(layer: Layer): Step {
  const [, ...weights] = layer.weight_shape ?? [];
  if (!isMaps(layer)) {
    return {
      id: "filter",
      title: _("One unit weighs every number"),
      words: _(
        "A unit has %(count)s weights, one for each input. It multiplies each input by its weight, and adds up the products. Red counts for, and blue against.",
        { count: sizeOf(weights) },
      ),
      scene: (setting) => denseScene(setting, layer),
    };
  }
  return {
    id: "filter",
    title: _("One filter slides, and its map fills in"),
    words: _(
      "A filter is a %(size)s grid of weights. At each place it multiplies the numbers under it by its own, and adds them up. The map turns red where the picture matches the filter, and blue where it is the opposite.",
      { size: dimensions(weights.slice(1)) },
    ),
    scene: (setting) => windowScene(setting, layer),
  };
}

function activationStep(layer: Layer): Step {
  const isRelu = layer.kind === "relu";
  return {
    id: "relu",
    title: isRelu ? _("ReLU keeps only the matches") : _("Each number is bent"),
    words: isRelu
      ? _(
          "Every negative number becomes 0, so the blue goes and the red stays. Without this step, many layers could do no more than one.",
        )
      : _(
          "Every number goes through the same curve, %(name)s. Without this step, many layers could do no more than one.",
          { name: layer.function ?? "" },
        ),
    scene: (setting) => windowScene(setting, layer),
  };
}

function poolStep(model: Model, layer: Layer): Step {
  return {
    id: "pool",
    title: layer.mode === "max" ? _("Pooling keeps the strongest") : _("Pooling takes the average"),
    words: poolWords(layer, layerOf(model, layer.sources[0])),
    scene: (setting) => windowScene(setting, layer),
  };
}

function poolWords(layer: Layer, source: Layer): string {
  if (!isMaps(layer))
    return _(
      "Each whole map becomes one number. It says how much of the pattern there was, and no longer where.",
    );
  return sizeOf(layer.shape) < sizeOf(source.shape)
    ? _(
        "Each small window of the map becomes one number. The map shrinks, and still says roughly where the pattern was.",
      )
    : _(
        "Each small window of the map becomes one number. The windows overlap, so a pattern spreads.",
      );
}

function galleryStep(layer: Layer): Step {
  const [count] = layer.shape;
  return {
    id: "more",
    title: isMaps(layer)
      ? _("More filters find more patterns")
      : _("More units find more patterns"),
    words: isMaps(layer)
      ? _(
          "This layer has %(count)s filters, and each makes its own map. No one designed them. They began as random numbers, and training changed them.",
          { count },
        )
      : _(
          "This layer has %(count)s units. Here are the weights of those that answer most. No one designed them. They began as random numbers, and training changed them.",
          { count },
        ),
    scene: (setting) => galleryScene(setting, layer),
  };
}

function deeperStep(layer: Layer): Step {
  return isMaps(layer)
    ? {
        id: "deeper",
        title: _("Filters over filters"),
        words: _(
          "A filter of the next layer reads the maps, and not the pixels. It has a small grid of weights for each map, and adds up what they find. So edges combine into corners, curves and ends of strokes.",
        ),
        scene: (setting) => deeperScene(setting, layer),
      }
    : {
        id: "deeper",
        title: _("Units over units"),
        words: _(
          "A unit of the next layer does not read the pixels. It weighs what the layer before has found, and so it can answer to a combination of patterns.",
        ),
        scene: (setting) => denseScene(setting, layer),
      };
}
