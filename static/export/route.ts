/**
 * A static host ignores the query. So this script, which runs before anything is shown, goes to the
 * file that has the language, model, topic or lesson that the address names.
 */

{
  type Route = { path: string; keys: Record<string, string> };
  const { root, own, all }: { root: string; own: Route; all: Route[] } = JSON.parse(
    document.getElementById("routes")?.textContent ?? "",
  );
  const query = new URLSearchParams(location.search);
  const STORED = "convscope-language";

  const showNotice = (id: string) =>
    addEventListener("DOMContentLoaded", () => {
      const notice = document.getElementById(id);
      notice?.removeAttribute("hidden");
      notice?.querySelector("button")?.addEventListener("click", () => notice.remove());
    });

  /** The language that was last chosen. A page in a frame may be refused its storage. */
  const remembered = (chosen: string | null) => {
    try {
      if (chosen) localStorage.setItem(STORED, chosen);
      return localStorage.getItem(STORED);
    } catch {
      return chosen ?? /convscope-language=([\w-]+)/.exec(document.cookie)?.[1];
    }
  };

  /** A path in the first language is for every reader, and one in another language names that. */
  const language = () => {
    const known = all.map(({ keys }) => keys.lang);
    const inPath = own.keys.lang === known[0] ? null : own.keys.lang;
    const tags = [query.get("lang"), inPath, remembered(query.get("lang")), ...navigator.languages];
    return tags
      .map((tag) => tag?.toLowerCase().split("-")[0] ?? "")
      .find((code) => known.includes(code));
  };

  let nearest = all;
  for (const key of Object.keys(own.keys)) {
    const wanted = (key === "lang" ? language() : query.get(key)) ?? own.keys[key];
    const isThere = nearest.some(({ keys }) => keys[key] === wanted);
    if (!isThere && query.has(key)) showNotice("unrouted");
    const taken = isThere ? wanted : nearest[0].keys[key];
    nearest = nearest.filter(({ keys }) => keys[key] === taken);
  }

  if (location.protocol === "file:") showNotice("from-disk");
  else if (nearest[0].path === own.path) {
    // After a change of language, Back leads to the other language's path, but stays in this page.
    const { pathname } = location;
    addEventListener("popstate", () => {
      if (location.pathname !== pathname)
        history.replaceState(history.state, "", pathname + location.search + location.hash);
    });
    // The copy for working offline can wait until the page has all that it needs itself.
    const keepCopy = () => navigator.serviceWorker?.register(`${root}offline.js`).catch(() => {});
    addEventListener("load", () => (window as any).settled?.().then(keepCopy));
  } else {
    const url = new URL(
      `./${root}${nearest[0].path}${location.search}${location.hash}`,
      location.href,
    );
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    stop();
    // A change of language is a reload, which keeps the history's entry, and with it an upload.
    if (arrival?.type === "reload") {
      history.replaceState(history.state, "", url);
      location.reload();
    } else location.replace(url);
  }
}
