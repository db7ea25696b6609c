/** The fields of a share link that hold edits. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import type { Field } from "../../../state/fields.ts";
import type { Fields } from "../../../state/fragment.ts";
import { pack } from "../../../state/packing.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Edit } from "../store.ts";
import type { Wiring } from "../wiring.ts";
import { editOf, type Limits, withEdit } from "./edits.ts";

const MOST_BYTES = 4_000_000;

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
  /** How many weights it has, if it exists. */
  const sizeOfFilter = (name: unknown, filter: any): number => {
    const layer = wiring.layers.find((one) => one.name === name && hasFilters(one));
    const [count = 0, ...shape] = layer?.weight_shape ?? [];
    return Number.isInteger(filter) && filter >= 0 && filter < count ? sizeOf(shape) : -1;
  };
  const exist = (rows: any[][]): boolean =>
    rows.length <= limits.edits && rows.every(([name, filter]) => sizeOfFilter(name, filter) > 0);
  const fits = ([name, filter, weight]: any[]): boolean =>
    weight.length === sizeOfFilter(name, filter) &&
    weight.every((n: number) => Number.isFinite(n) && Math.abs(n) <= limits.value);
  const sound = (rows: any[][]) => (exist(rows) && rows.every(fits) ? rows : null);
  const typed = (await fields.takePacked("weights", MOST_BYTES, sound)) ?? [];
  const off = fields.take("off", (text) => {
    const parts = text.split(",");
    const rows = upTo(Math.ceil(parts.length / 2)).map((i) => [
      parts[2 * i],
      /^\d+$/.test(parts[2 * i + 1]) && Number(parts[2 * i + 1]),
    ]);
    return exist([
      ...new Map([...typed, ...rows].map((row) => [`${row[0]} ${row[1]}`, row])).values(),
    ])
      ? (rows as any[][])
      : null;
  });
  let edits: Edit[] = [];
  for (const [layer, filter, weight] of [...typed, ...(off ?? [])]) {
    const change = weight ? { weight } : { off: true };
    edits = withEdit(edits, { ...editOf(edits, layer, filter), ...change });
  }
  return edits;
}
