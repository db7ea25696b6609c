/** How each layer fares over a training run: four charts, with one key. */

import { html } from "lit";
import { _, wholeShare } from "../common/text.ts";
import type { LayerCurves, Statistic } from "../engine/watched.ts";
import { type Axis, chart, evenAxis, powersAxis, seriesOf } from "./chart.ts";
import { styles } from "./view.ts";

export const STATISTICS: Record<Statistic, { title: string; about: string }> = {
  spread: { title: _("Activations"), about: _("Standard deviation") },
  dead: { title: _("Dead units"), about: _("Share that never fires") },
  gradient: { title: _("Gradients"), about: _("Root mean square") },
  update: { title: _("Updates"), about: _("Change ÷ weights") },
};

interface Options {
  x: Axis;
  steps: number[];
  /** Those to chart; by default, all. */
  statistics?: Statistic[];
  /** Layers of other runs. The axes hold them too, so that runs can be compared. */
  others?: LayerCurves[];
  /** The step to mark. */
  cursor?: number;
  /** The layer that stands out from the rest. */
  chosen: string | null;
  choose: (name: string | null) => void;
}

export function layerCharts(layers: LayerCurves[], options: Options) {
  const { x, steps, cursor, chosen, choose, others = [] } = options;
  const { statistics = Object.keys(STATISTICS) as Statistic[] } = options;
  const depthOf = (place: number) => place / Math.max(1, layers.length - 1);
  const figures = statistics.map((statistic) => {
    const { title, about } = STATISTICS[statistic];
    const series = layers.map((layer, place) => ({
      ...seriesOf(layer.name, steps, layer[statistic]),
      depth: depthOf(place),
      isFaint: chosen !== null && chosen !== layer.name,
      isUnlisted: true,
    }));
    const values = [...layers, ...others].flatMap((layer) => layer[statistic].map(Number));
    const y = statistic === "dead" ? evenAxis(about, 1, 4, wholeShare) : powersAxis(about, values);
    return html`<figure class="chart" data-statistic=${statistic}>
      <figcaption>${title}</figcaption>
      ${chart({ x, y, series, cursor }, `${title}: ${about}`)}
    </figure>`;
  });
  const key = layers.map(
    ({ name }, place) => html`<button type="button" class="by-depth" translate="no"
      aria-pressed=${name === chosen} ${styles({ "--depth": depthOf(place) })}
      @click=${() => choose(name === chosen ? null : name)}>${name}</button>`,
  );
  return html`<div class="layer-charts">
    ${figures}
    <div class="layer-key" role="group" aria-label=${_("Layers")}>${key}</div>
  </div>`;
}
