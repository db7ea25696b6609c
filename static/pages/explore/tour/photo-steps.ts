/** MobileNet's tour. Its layers and filters were chosen by looking at the three sample photos. */

import { _, dimensions } from "../../../common/text.ts";
import { layerOf, type Model } from "../../../components/scenes.ts";
import { voteScene } from "../../../components/vote.ts";
import { coloursScene, costsOf, depthwiseScene, piecesScene } from "./photo-scenes.ts";
import type { Step } from "./steps.ts";

export function photoStepsOf(model: Model): Step[] {
  const [first, textures, parts, depthwise, mixing] = [
    "conv1",
    "layer3.1.relu2",
    "layer5.0.relu2",
    "layer1.0.depthwise",
    "layer1.0.project",
  ].map((name) => layerOf(model, name));
  const costs = costsOf(depthwise, mixing);
  return [
    {
      id: "edges",
      title: _("First, colours and edges"),
      words: _(
        "The first layer slides %(count)s small filters over the photo. Two of these compare colours, so their maps of a grey photo are nearly flat. Two compare neighbouring pixels. Warm colours mark a match.",
        { count: first.shape[0] },
      ),
      scene: (setting) =>
        coloursScene(setting, first, [
          [19, _("Pink or green")],
          [29, _("Violet or yellow")],
          [7, _("Vertical edges")],
          [18, _("Horizontal edges")],
        ]),
    },
    {
      id: "textures",
      title: _("Edges make textures"),
      words: _(
        "Later filters read the earlier maps, and so find patterns of many edges. Under each map is the piece of the photo where that map is strongest. A faint map has found little.",
      ),
      scene: (setting) =>
        piecesScene(setting, textures, [
          [101, _("Vertical lines")],
          [52, _("Horizontal lines")],
          [10, _("Fine grain")],
          [109, _("Smooth areas")],
        ]),
    },
    {
      id: "parts",
      title: _("Textures make parts"),
      words: _(
        "Deeper still, the maps are only %(size)s. A filter there may find a part of a thing, such as an eye, a handle or a head. These four of %(count)s maps stand out on this photo.",
        { size: dimensions(parts.shape.slice(1)), count: parts.shape[0] },
      ),
      scene: (setting) => piecesScene(setting, parts),
    },
    {
      id: "vote",
      title: _("The vote"),
      words: _(
        "Each of the last maps is averaged to one number. Each of %(count)s classes weighs those numbers for its score, and the scores become probabilities. Here are the ten highest.",
        { count: model.graph.classes.length },
      ),
      scene: voteScene,
    },
    {
      id: "depthwise",
      title: _("Why a depthwise convolution is cheap"),
      words: _(
        "An ordinary filter reads all %(count)s maps here. A depthwise filter reads only one, and then 1×1 filters mix the maps. The ordinary way takes %(times)s times as many multiplications.",
        { count: depthwise.shape[0], times: costs.times },
      ),
      scene: (setting) => depthwiseScene(setting, depthwise, 22, costs),
    },
    { id: "end", title: _("The whole network"), words: _("Press any part of it to look closer.") },
  ];
}
