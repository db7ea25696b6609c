/** Writes the page's types for the API, from the OpenAPI document. */

import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

// A field's title would become a type of its own, and the library knows tuples by their older name.
const document = JSON.parse(readFileSync("docs/openapi.json", "utf8"), (key, value) => {
  if (key === "title" && typeof value === "string") return undefined;
  if (key === "$ref") return value.replace("components/schemas", "definitions");
  // A reply always holds a field that has a default.
  for (const [name, field] of Object.entries(value?.properties ?? {}))
    if (field.default !== undefined) value.required = [...(value.required ?? []), name];
  return value?.prefixItems ? { ...value, items: value.prefixItems[0] } : value;
});
const options = {
  unreachableDefinitions: true,
  additionalProperties: false,
  ignoreMinAndMaxItems: true,
};
const types = await compile(
  { type: "object", definitions: document.components.schemas },
  "Api",
  options,
);
writeFileSync("static/engine/api.d.ts", types);
