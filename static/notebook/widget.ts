/** The anywidget of `notebook.py`: a page of the site, in a notebook's output. */

import { Channel, type Model } from "./channel.ts";
import { Frame } from "./frame.ts";

/** By the first part of a language's tag, if it depends on that. */
type Ready = { type: string; texts: Record<string, string> };

/** What the kernel has sent unasked, since it answers nothing while a cell runs. */
function readyAnswer(model: Model, { url }: Request) {
  const path = new URL(url).pathname.slice(1);
  const ready: Ready | undefined = model.get("news")[path] ?? model.get("files")[path];
  if (!ready) return null;
  const tags = navigator.languages.map((tag) => tag.split("-")[0]);
  const language = tags.find((tag) => tag in ready.texts) ?? Object.keys(ready.texts)[0];
  return new Response(ready.texts[language], { headers: { "Content-Type": ready.type } });
}

function render({ model, el }: { model: Model; el: HTMLElement }) {
  const channel = new Channel(model);
  const frame = new Frame(
    async (request, signal) => readyAnswer(model, request) ?? channel.fetch(request, signal),
  );
  const pictureRule = document.createElement("style");
  const fit = ({ source, data }: MessageEvent) => {
    if (source !== frame.element.contentWindow || data?.type !== "convscope:height") return;
    frame.element.style.height = `${data.height}px`;
    // The next output is a picture, which stands in for the page until that is there.
    pictureRule.textContent = `.${model.get("picture")} { display: none !important }`;
  };
  addEventListener("message", fit);
  // Each notebook marks its theme on one of these.
  const themes = new MutationObserver(() =>
    frame.element.contentWindow?.dispatchEvent(new Event("themechange")),
  );
  for (const top of [document.documentElement, document.body])
    themes.observe(top, { attributes: true });
  el.append(frame.element, pictureRule);
  frame.open(model.get("address"));
  return () => {
    removeEventListener("message", fit);
    themes.disconnect();
    pictureRule.remove();
    frame.close();
    channel.close();
  };
}

export default { render };
