/** Small helpers for the page itself. */

/**
 * How far each arrow key goes: down, and across.
 * @type {Record<string, number[]>}
 */
export const ARROWS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new (...given: any[]) => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new TypeError(`No ${type.name} matches ${selector}`);
  return found;
}

/**
 * Strings among `children` become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag of SVG
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} name of a layer, which may then wrap after each dot */
export const breakable = (name) => name.split(/(?<=\.)/).flatMap((part) => [part, make("wbr", "")]);

/**
 * Keeps the text node, and leaves equal text alone, which spares the browser style and layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  const node = element.firstChild;
  if (!(node instanceof Text) || !text) element.textContent = text;
  else if (node.data !== text) node.data = text;
}

/**
 * The JSON that the server put in the page under `id`.
 * @param {string} id
 * @returns {any}
 */
export function embedded(id) {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser has no 2D canvas");
  return context;
}

/**
 * Calls back when `element` is first laid out, and when its size or the pixel ratio changes.
 * @param {Element} element
 * @param {() => void} callback
 */
export function watchSize(element, callback) {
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

/**
 * Whether an event is meant for a text field or a dialog, and not for the page as a whole.
 * @param {Event} event
 */
export function isTyping({ target }) {
  return target instanceof Element && !!target.closest("dialog, [type=number], [type=text]");
}

/**
 * Lets a button open a hidden file field.
 * @param {Element} button
 * @param {HTMLInputElement} chooser
 * @param {(file: File) => void} receive
 */
export function chooseFiles(button, chooser, receive) {
  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) receive(chooser.files[0]);
    chooser.value = ""; // Or else choosing the same file again would be no change.
  });
}

/**
 * Lets its title's button, its backdrop and Back close a dialog.
 * @param {HTMLDialogElement} dialog
 */
export function dismissable(dialog) {
  find(".title button", HTMLElement, dialog).addEventListener("click", () => dialog.close());
  dialog.addEventListener("pointerdown", ({ target }) => {
    if (target === dialog) dialog.close();
  });
  addEventListener("popstate", () => dialog.close());
  return dialog;
}
