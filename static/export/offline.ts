/**
 * An export's service worker. It keeps a copy of every file, for when the host cannot be reached.
 * The export puts `self.site`, with those files and their version, before this text. The large
 * files in `onDemand` are kept only once a page has asked for them.
 */

const worker = self as any;
const { version, files, onDemand }: { version: string; files: string[]; onDemand: string[] } =
  worker.site;
/** One host may have several exports. */
const family = `convscope ${worker.registration.scope} `;

worker.addEventListener("install", (event: any) => {
  // Every other file has a hash in its path, and may come from the browser's cache.
  const requests = files.map(
    (path) => new Request(path, { cache: path.endsWith(".html") ? "no-cache" : "default" }),
  );
  event.waitUntil(
    caches
      .open(family + version)
      .then((cache) => cache.addAll(requests))
      .then(() => worker.skipWaiting()),
  );
});

worker.addEventListener("activate", (event: any) => {
  const dropOlder = async () => {
    for (const name of await caches.keys())
      if (name.startsWith(family) && name !== family + version) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(dropOlder());
});

worker.addEventListener("fetch", (event: any) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

/**
 * A page comes from the host if it can, so a newer export is never hidden. Other files never change.
 */
async function answer(request: Request) {
  const copy = await kept(request);
  if (copy && request.mode !== "navigate" && request.cache !== "reload") return copy;
  const response = await fetch(request).catch(() => Response.error());
  if (response.ok && onDemand.some((path) => request.url.endsWith(path))) {
    const cache = await caches.open(family + version);
    await cache.put(request, response.clone()).catch(() => {}); // The page can do without a copy.
  }
  return response.ok || response.type === "opaqueredirect" ? response : (copy ?? response);
}

async function kept(request: Request) {
  const cache = await caches.open(family + version);
  const { origin, pathname, search } = new URL(request.url);
  const path = origin + pathname;
  if (await cache.match(`${path}/index.html`)) return Response.redirect(`${path}/${search}`);
  // Some hosts drop ".html" by a redirect, and a browser takes no redirected reply for a page.
  const match = (ending: string) => cache.match(path + ending, { ignoreVary: true });
  const found = (await match("")) ?? (await match("index.html")) ?? (await match(".html"));
  return found && new Response(found.body, found);
}
