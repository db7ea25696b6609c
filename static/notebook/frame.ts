/** A frame that shows the site's pages with no server. It is their `Notebook`, of `common/host.ts`. */

import type { Notebook } from "../common/host.ts";

/** No host has this name, and the policy lets nothing be asked of any. */
const SITE = "https://convscope.invalid/";
const POLICY =
  "default-src 'none'; script-src blob: 'wasm-unsafe-eval'; style-src blob:; img-src blob: data:; font-src data:";

type Send = (request: Request, signal: AbortSignal) => Promise<Response>;

export class Frame implements Notebook {
  element = Object.assign(document.createElement("iframe"), {
    title: "convscope",
    convscope: this,
  });
  location = Object.assign(new URL(SITE), {
    assign: (url: URL | string) => this.open(url),
    reload: () => this.open(this.location.href, this.history.state),
  });
  /** Back belongs to the notebook, so there is one entry. */
  history = {
    state: null,
    pushState: this.#record.bind(this),
    replaceState: this.#record.bind(this),
  };
  script = "";

  #send;
  #copies: Map<string, Promise<string>> = new Map();
  /** Ends the requests of a page that has been left. */
  #visit = new AbortController();
  #closing = new AbortController();

  constructor(send: Send) {
    this.#send = send;
    this.element.style.cssText = "display: block; width: 100%; height: 0; border: 0";
    this.element.addEventListener("load", () =>
      this.element.contentWindow?.addEventListener("click", (event) => this.#follow(event)),
    );
  }

  /** Notebooks name their themes in different ways, but all have light text in a dark one. */
  get theme() {
    const [red, green, blue] = getComputedStyle(this.element).color.match(/[\d.]+/g) ?? [];
    return Number(red) + Number(green) + Number(blue) > 1.5 * 255 ? "dark" : "light";
  }

  fetch(url: string | URL, { signal, ...request }: RequestInit = {}) {
    const signals = signal ? [signal, this.#visit.signal] : [this.#visit.signal];
    return this.#send(new Request(new URL(url, this.location), request), AbortSignal.any(signals));
  }

  copyOf(url: string | URL) {
    const address = new URL(url, this.location);
    const copy =
      this.#copies.get(address.href) ??
      this.#send(new Request(address), this.#closing.signal).then(async (response) =>
        URL.createObjectURL(await response.blob()),
      );
    this.#copies.set(address.href, copy);
    return copy;
  }

  /** The page that is there stays until the next has all come, which may be after a long cell. */
  async open(address: URL | string, state: unknown = null) {
    const url = new URL(address, this.location);
    const headers = { "Accept-Language": navigator.languages.join() };
    const text = await (await this.fetch(url, { headers })).text();
    const page = new DOMParser().parseFromString(text, "text/html");
    page.head.prepend(
      Object.assign(page.createElement("base"), { href: url }),
      Object.assign(page.createElement("meta"), {
        httpEquiv: "Content-Security-Policy",
        content: POLICY,
      }),
    );
    const script = page.querySelector<HTMLScriptElement>("script[type=module]")?.src ?? "";
    const files = [...page.querySelectorAll("script[src], link[rel=stylesheet]")];
    await Promise.all(
      files.map(async (file) => {
        const name = file.hasAttribute("src") ? "src" : "href";
        file.setAttribute(name, await this.copyOf(new URL(file.getAttribute(name) ?? "", url)));
      }),
    );
    this.#visit.abort();
    this.#visit = new AbortController();
    this.#record(state, "", url);
    this.script = script;
    this.element.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  }

  close() {
    this.#visit.abort();
    this.#closing.abort();
    for (const copy of this.#copies.values()) copy.then(URL.revokeObjectURL, () => {});
  }

  #record(state: any, _title: string, url?: string | URL | null) {
    this.history.state = state;
    if (url) this.location.href = new URL(url, this.location).href;
  }

  #follow(event: MouseEvent) {
    const link = (event.target as Element).closest?.("a");
    if (event.defaultPrevented || !link?.href.startsWith(SITE)) return;
    event.preventDefault();
    this.open(link.href);
  }
}
