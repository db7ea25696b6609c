/** Bundles the pages into `built`. With --watch it adds source maps, and builds at each change. */

import { mkdirSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as esbuild from "esbuild";
import { compileKernels, KERNELS } from "./engine/kernels/compile.js";

const here = import.meta.dirname;
const isWatching = process.argv.includes("--watch");

/** Has each length in `vh` read `--vh`, so that `styles/frame.css` can free a page from its frame's height. */
const screenHeights = {
  name: "screen-heights",
  setup: (build) =>
    build.onLoad({ filter: /\.css$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /(-?[\d.]+)([sdl]?vh)\b/g,
        "calc($1 * var(--vh, 1$2))",
      ),
      loader: "css",
    })),
};

const common = {
  absWorkingDir: here,
  outdir: "built",
  bundle: true,
  minify: !isWatching,
  sourcemap: isWatching,
  charset: "utf8",
  // Within the sheet, the typeface is there for the first layout, and for saved pictures.
  loader: { ".woff2": "dataurl" },
  plugins: [screenHeights],
  target: "es2022",
  logLevel: isWatching ? "info" : "warning",
};

/** A page is one script and one style sheet, so nothing is left to load once it has started. */
const modules = {
  format: "esm",
  entryPoints: [
    ...readdirSync(join(here, "pages")).flatMap((page) => [
      { in: `pages/${page}/main.ts`, out: page },
      { in: `pages/${page}/main.css`, out: page },
    ]),
    { in: "engine/worker.ts", out: "worker" },
    { in: "notebook/widget.ts", out: "widget" },
  ],
};

/** These run before anything is shown, or as a service worker, and so cannot be modules. */
const scripts = {
  format: "iife",
  entryNames: "[name]",
  entryPoints: ["common/display.ts", "export/route.ts", "export/offline.ts"],
};

const built = join(here, "built");
rmSync(built, { recursive: true, force: true });
mkdirSync(built);

await compileKernels();

if (isWatching) {
  watch(KERNELS, () => compileKernels().catch(console.error));
  for (const own of [modules, scripts])
    await (await esbuild.context({ ...common, ...own })).watch();
} else {
  for (const own of [scripts, modules]) await esbuild.build({ ...common, ...own });
  await esbuild.stop();
}

// This comes last, so that a failed build leaves no file for the server to take for the pages.
const licenceOf = (name) =>
  `${name}\n\n${readFileSync(join(here, "node_modules", name, "LICENSE"))}`;
writeFileSync(
  join(built, "licences.txt"),
  ["lit", "@preact/signals-core", "@fontsource-variable/figtree"].map(licenceOf).join("\n"),
);
