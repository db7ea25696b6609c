/** Small helpers for the page itself. */

/** How far each arrow key goes: down, and across. */
export const ARROWS: Record<string, number[]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function find<T extends Element>(
  selector: string,
  type: new (...given: any[]) => T,
  within: ParentNode = document,
): T {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new TypeError(`No ${type.name} matches ${selector}`);
  return found;
}

/** Strings among `children` become text, never markup. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param tag of SVG */
export function shape(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param name of a layer, which may then wrap after each dot */
export const breakable = (name: string) =>
  name.split(/(?<=\.)/).flatMap((part) => [part, make("wbr", "")]);

/** Keeps the text node, and leaves equal text alone, which spares the browser style and layout. */
export function setText(element: Element, text: string) {
  const node = element.firstChild;
  if (!(node instanceof Text) || !text) element.textContent = text;
  else if (node.data !== text) node.data = text;
}

/** The JSON that the server put in the page under `id`. */
export function embedded(id: string): any {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser has no 2D canvas");
  return context;
}

/** Calls back when `element` is first laid out, and when its size or the pixel ratio changes. */
export function watchSize(element: Element, callback: () => void) {
  new ResizeObserver(callback).observe(element);
  const watchRatio = () =>
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
      "change",
      () => {
        callback();
        watchRatio();
      },
      { once: true },
    );
  watchRatio();
}

/** Whether an event is meant for a text field or a dialog, and not for the page as a whole. */
export function isTyping({ target }: Event) {
  return target instanceof Element && !!target.closest("dialog, [type=number], [type=text]");
}

/** Lets a button open a hidden file field. */
export function chooseFiles(
  button: Element,
  chooser: HTMLInputElement,
  receive: (file: File) => void,
) {
  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) receive(chooser.files[0]);
    chooser.value = ""; // Or else choosing the same file again would be no change.
  });
}
