/** The first layer's filters, each above the map that it makes of one picture. */

import { html } from "lit";
import { upTo } from "../../common/arrays.ts";
import { limitOf } from "../../common/colours.ts";
import { rangeOf } from "../../common/outliers.ts";
import { signedScale } from "../../common/palette.ts";
import { _ } from "../../common/text.ts";
import { legend } from "../../components/legend.ts";
import { mapView } from "../../components/map-view.ts";
import { note } from "../../components/notice.ts";
import { between, type Paintable, pictureOf } from "../../components/paint.ts";
import { styles } from "../../components/view.ts";
import type { FirstLayer, Values } from "../../engine/watched.ts";

const MOST_IN_A_ROW = 8;

export function firstLayerView({ name, picture, filters, maps }: FirstLayer) {
  const [low, high] = rangeOf(picture.values);
  const shown = picture.shape[0] === 3 ? picture : slice(picture, 0);
  const input = pictureOf(shown, between(low, high > low ? high : low + 1));
  const [count, channels] = filters.shape;
  const isColour = channels === 3;
  const { limit } = shadeOf(filters);
  const filterAt = (index: number): Paintable => {
    const own = slice(filters, index);
    return isColour ? pictureOf(own, between(-limit, limit)) : planeAt(own, 0, limit);
  };
  const mapLimit = maps ? shadeOf(maps).limit : 0;
  const pairs = upTo(count).map(
    (index) => html`<div>
      ${mapView(filterAt(index), { label: _("Filter %(index)s", { index }), className: "filter" })}
      ${maps && mapView(planeAt(maps, index, mapLimit), { label: _("Map %(index)s", { index }) })}
    </div>`,
  );
  return html`
    <h2>${maps ? _("First filters, and their maps") : _("First weights")}
      <small translate="no">${name}</small></h2>
    ${channels > 1 && !isColour ? note(_("Each filter’s first kernel is shown.")) : null}
    <div class="pairs" ${styles({ "--count": Math.min(count, MOST_IN_A_ROW) })}>${pairs}</div>
    <div class="about">
      ${mapView(input, { label: _("Input") })}
      ${isColour ? null : legend(shadeOf(filters), _("weights"))}
      ${maps && legend(shadeOf(maps), _("values"))}
    </div>`;
}

const shadeOf = ({ values }: Values) => ({ scale: signedScale(), limit: limitOf(values, 1e-12) });

function planeAt(planes: Values, index: number, limit: number): Paintable {
  const { shape, values } = slice(planes, index);
  return { values, columns: shape[1], scale: signedScale(), limit };
}

/** Along the first axis. */
function slice({ shape: [count, ...shape], values }: Values, index: number): Values {
  const size = values.length / count;
  return { shape, values: values.slice(index * size, (index + 1) * size) };
}
