/**
 * What a page asks of the browser about its address and its server. In a notebook it has neither, and
 * the widget around it, in `notebook/widget.ts`, stands in for both.
 */

export interface Host {
  location: Pick<Location, "href" | "origin" | "hostname" | "search" | "hash" | "reload"> & {
    assign: (url: URL) => void;
  };
  history: Pick<History, "state" | "pushState" | "replaceState">;
  fetch: (url: string | URL, request: RequestInit) => Promise<Response>;
}

export interface Notebook extends Host {
  theme: "light" | "dark";
  /** The address that the page's script came from. */
  script: string;
  /** An address from which the browser itself can load that file. */
  copyOf: (url: string | URL) => Promise<string>;
}

export const notebook: Notebook | undefined = (globalThis.frameElement as any)?.convscope;
export const host: Host = notebook ?? globalThis;
export const { location, history } = host;

/** For what the browser loads by itself, such as a picture or a worker. */
export const loadable = async (url: string | URL) => notebook?.copyOf(url) ?? String(url);
