/** Compiles the kernels to WebAssembly, and writes them into a module that any script can import. */

import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import asc from "assemblyscript/asc";

export const KERNELS = join(import.meta.dirname, "simd");

const OPTIONS = "index.ts --outFile kernels.wasm -O3 --enable simd --runtime stub --noAssert";

/** @param real the type of its numbers */
async function compiled(real) {
  let bytes;
  const { error, stderr } = await asc.main(OPTIONS.split(" "), {
    readFile(path) {
      const name = basename(path);
      if (name === "real.ts") return `export type Real = ${real};`;
      return name.endsWith(".ts") ? readFileSync(join(KERNELS, name), "utf8") : null;
    },
    writeFile: (_name, contents) => {
      bytes = contents;
    },
  });
  if (error) throw new Error(`${stderr}`);
  return `export const ${real.toUpperCase()} = new Uint8Array([${bytes}]);\n`;
}

export async function compileKernels() {
  const text = (await compiled("f32")) + (await compiled("f64"));
  writeFileSync(join(import.meta.dirname, "compiled.ts"), text);
}
