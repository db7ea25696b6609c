/** The fields of a share link that hold edits. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import type { Field } from "../../../state/fields.ts";
import type { Fields } from "../../../state/fragment.ts";
import { pack } from "../../../state/packing.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Edit } from "../store.ts";
import type { Wiring } from "../wiring.ts";
import { areWithin, editOf, type Limits, withEdit } from "./edits.ts";

const MOST_BYTES = 4_000_000;

/** One edit in a link, which is not checked yet. Without weights, the filter is off. */
type Row = [layer: string, filter: number, weight?: number[]];

export const editsField = (model: string, wiring: Wiring, limits: Limits): Field<Edit[]> => ({
  read: (fields) => readEdits(fields, wiring, limits),
  write: editFields,
  saved: { key: `edits ${model}`, isWork: (edits) => edits.length > 0 },
});

export async function editFields(edits: Edit[]) {
  const typed = edits.flatMap(({ layer, filter, weight }) =>
    weight ? [[layer, filter, weight]] : [],
  );
  return {
    off: edits.flatMap(({ layer, filter, off }) => (off ? [layer, filter] : [])).join(),
    weights: typed.length > 0 && (await pack(typed)),
  };
}

export async function readEdits(fields: Fields, wiring: Wiring, limits: Limits): Promise<Edit[]> {
  const typed =
    (await fields.takePacked("weights", MOST_BYTES, (rows: Row[]) =>
      allExist(rows, wiring, limits) && rows.every((row) => fits(row, wiring, limits))
        ? rows
        : null,
    )) ?? [];
  const off = fields.take("off", (text) => {
    const parts = text.split(",");
    const rows = upTo(Math.ceil(parts.length / 2)).map(
      (i): Row => [parts[2 * i], /^\d+$/.test(parts[2 * i + 1]) ? Number(parts[2 * i + 1]) : -1],
    );
    const distinct = new Map([...typed, ...rows].map((row) => [`${row[0]} ${row[1]}`, row]));
    return allExist([...distinct.values()], wiring, limits) ? rows : null;
  });
  let edits: Edit[] = [];
  for (const [layer, filter, weight] of [...typed, ...(off ?? [])]) {
    const change = weight ? { weight } : { off: true };
    edits = withEdit(edits, { ...editOf(edits, layer, filter), ...change });
  }
  return edits;
}

/** How many weights a row's filter has; -1 if there is no such filter. */
function sizeOfFilter([name, filter]: Row, { layers }: Wiring) {
  const layer = layers.find((one) => one.name === name && hasFilters(one));
  const [count = 0, ...shape] = layer?.weight_shape ?? [];
  return Number.isInteger(filter) && filter >= 0 && filter < count ? sizeOf(shape) : -1;
}

const allExist = (rows: Row[], wiring: Wiring, limits: Limits) =>
  rows.length <= limits.edits && rows.every((row) => sizeOfFilter(row, wiring) > 0);

function fits(row: Row, wiring: Wiring, limits: Limits) {
  const [, , weight] = row;
  return weight?.length === sizeOfFilter(row, wiring) && areWithin(weight, limits);
}
