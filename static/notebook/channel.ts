/** `fetch`, over a kernel's own channel. `web/serving/channel.py` is the other end, and explains it. */

/** The part of anywidget's model that is used. */
export interface Model {
  get(name: string): any;
  send(message: object): void;
  on(event: "msg:custom", listener: (message: any) => void): void;
  off(event: "msg:custom", listener: (message: any) => void): void;
}

type Reply = { id: string; status?: number; type: string; body: string; is_last: boolean };

/** Jupyter's server closes a connection that brings a message of 10 MB. */
const PART_BYTES = 2 ** 20;

export class Channel {
  #model;
  #waiting: Map<string, (reply: Reply) => void> = new Map();
  #hear = (reply: Reply) => this.#waiting.get(reply.id)?.(reply);

  constructor(model: Model) {
    this.#model = model;
    model.on("msg:custom", this.#hear);
  }

  close() {
    this.#model.off("msg:custom", this.#hear);
  }

  async fetch(request: Request, signal: AbortSignal): Promise<Response> {
    // Every view of the widget, in every tab, hears every reply.
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const ask = (message = {}) => this.#ask(id, message, signal);
    const { method, url, headers } = request;
    const content = await request.blob();
    const parts = await partsOf(content);
    const head = { method, url, headers: Object.fromEntries(headers) };
    let reply = await ask({ head, ...parts[0] });
    for (let next = 1; !reply.status; next++) {
      if (reply.is_last) throw new TypeError("The kernel has forgotten the request.");
      reply = await ask(parts[next]);
    }
    const pass = ({ body, is_last }: Reply, stream: ReadableStreamDefaultController) => {
      stream.enqueue(Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0)));
      if (is_last) stream.close();
    };
    const body = new ReadableStream({
      start: (stream) => pass(reply, stream),
      pull: async (stream) => pass(await ask(), stream),
    });
    return new Response(body, { status: reply.status, headers: { "Content-Type": reply.type } });
  }

  #ask(id: string, message: object, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abandon = () => {
        this.#waiting.delete(id);
        reject(signal.reason);
        try {
          this.#model.send({ id, is_abandoned: true });
        } catch {
          // The kernel has stopped.
        }
      };
      this.#model.send({ id, ...message });
      signal.addEventListener("abort", abandon);
      this.#waiting.set(id, (reply) => {
        this.#waiting.delete(id);
        signal.removeEventListener("abort", abandon);
        resolve(reply);
      });
    });
  }
}

/** At least one, even of nothing. */
async function partsOf(content: Blob) {
  const parts = [];
  for (let at = 0; !at || at < content.size; at += PART_BYTES) {
    const url = await dataUrlOf(content.slice(at, at + PART_BYTES));
    parts.push({ body: url.split(",")[1] ?? "", is_last: at + PART_BYTES >= content.size });
  }
  return parts;
}

const dataUrlOf = (content: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(content);
  });
