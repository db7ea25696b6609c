/** The fields of a share link that hold edits. */

import { sizeOf, upTo } from "../../common/arrays.js";
import { pack, unpack } from "../../common/packing.js";
import { hasFilters } from "../kinds/kinds.js";
import { editOf, withEdit } from "./edits.js";

/** @import {Fields} from "../../common/fragment.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Edit, Limits} from "./edits.js" */

const MOST_BYTES = 4_000_000;

/** @param {Edit[]} edits */
export async function editFields(edits) {
  const typed = edits.flatMap(({ layer, filter, weight }) =>
    weight ? [[layer, filter, weight]] : [],
  );
  return {
    off: edits.flatMap(({ layer, filter, off }) => (off ? [layer, filter] : [])).join(),
    weights: typed.length > 0 && (await pack(typed)),
  };
}

/**
 * @param {Fields} fields
 * @param {Wiring} wiring
 * @param {Limits} limits
 * @returns {Promise<Edit[]>}
 */
export async function readEdits(fields, wiring, limits) {
  /** @type {(name: unknown, filter: any) => number} how many weights it has, if it exists */
  const sizeOfFilter = (name, filter) => {
    const layer = wiring.layers.find((one) => one.name === name && hasFilters(one));
    const [count = 0, ...shape] = layer?.weight_shape ?? [];
    return Number.isInteger(filter) && filter >= 0 && filter < count ? sizeOf(shape) : -1;
  };
  /** @type {(rows: any[][]) => boolean} */
  const exist = (rows) =>
    rows.length <= limits.edits && rows.every(([name, filter]) => sizeOfFilter(name, filter) > 0);
  /** @type {(row: any[]) => boolean} */
  const fits = ([name, filter, weight]) =>
    weight.length === sizeOfFilter(name, filter) &&
    weight.every((/** @type {number} */ n) => Number.isFinite(n) && Math.abs(n) <= limits.value);
  const unpacked = await unpack(fields.peek("weights"), MOST_BYTES)
    .then((rows) => (exist(rows) && rows.every(fits) ? rows : null))
    .catch(() => null);
  /** @type {any[][]} */
  const typed = fields.take("weights", () => unpacked) ?? [];
  const off = fields.take("off", (text) => {
    const parts = text.split(",");
    const rows = upTo(Math.ceil(parts.length / 2)).map((i) => [
      parts[2 * i],
      /^\d+$/.test(parts[2 * i + 1]) && Number(parts[2 * i + 1]),
    ]);
    return exist([
      ...new Map([...typed, ...rows].map((row) => [`${row[0]} ${row[1]}`, row])).values(),
    ])
      ? /** @type {any[][]} */ (rows)
      : null;
  });
  /** @type {Edit[]} */
  let edits = [];
  for (const [layer, filter, weight] of [...typed, ...(off ?? [])]) {
    const change = weight ? { weight } : { off: true };
    edits = withEdit(edits, { ...editOf(edits, layer, filter), ...change });
  }
  return edits;
}
