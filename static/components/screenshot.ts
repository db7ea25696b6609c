/**
 * A part of the page as a PNG. A browser draws HTML into a canvas only as an SVG image, which can load
 * nothing. So the part is copied with its styles written out, and its canvases as data.
 */

import { contextOf, make, shape } from "../common/dom.ts";

/** Pixels of the picture for each of the page's. */
const SHARPNESS = 2;
const MARGIN = 14;
const HEADING = 30;

/**
 * Whatever has the class `unpictured` is left out. A `data-heading` is written above, and so is a
 * `data-caveat` of anything around it.
 */
export async function screenshotOf(part: HTMLElement): Promise<Blob> {
  /** The class for each distinct style. */
  const classes: Map<string, string> = new Map();
  const copy = copyOf(part, classes) as HTMLElement;
  const size = {
    width: Math.max(part.offsetWidth, part.scrollWidth),
    height: Math.max(part.offsetHeight, part.scrollHeight),
  };
  Object.assign(copy.style, {
    position: "relative",
    inset: 0,
    margin: 0,
    zoom: 1,
    overflow: "visible",
  });
  const sheet = [...classes].map(([rules, name]) => rules.replaceAll("\0", `.${name}`)).join("");
  const svg = shape("svg", size, shape("style", {}, sheet), shape("foreignObject", size, copy));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();

  const caveat = part.closest("[data-caveat]")?.getAttribute("data-caveat");
  const heading = [part.dataset.heading, caveat].filter(Boolean).join(" · ");
  const top = MARGIN + (heading ? HEADING : 0);
  const width = (size.width + 2 * MARGIN) * SHARPNESS;
  const height = (top + size.height + MARGIN) * SHARPNESS;
  const context = contextOf(Object.assign(make("canvas", ""), { width, height }));
  const { color, fontFamily } = getComputedStyle(part);
  context.fillStyle = groundOf(part);
  context.fillRect(0, 0, width, height);
  context.scale(SHARPNESS, SHARPNESS);
  Object.assign(context, { fillStyle: color, font: `700 15px ${fontFamily}`, textBaseline: "top" });
  context.fillText(heading, MARGIN, MARGIN, size.width);
  context.drawImage(image, MARGIN, top, size.width, size.height);
  return new Promise((resolve, reject) =>
    context.canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error("The picture is too large")),
    ),
  );
}

function copyOf(node: Node, classes: Map<string, string>): Node {
  if (!(node instanceof Element)) return node.cloneNode();
  const copy = shellOf(node);
  // In these rules, a zero byte stands for the class.
  const rules = ["", "::before", "::after"].map((pseudo) => {
    const style = getComputedStyle(node, pseudo);
    if (pseudo && style.content === "none") return "";
    const own = [...style].filter(
      (name) => !name.startsWith("--") && !name.startsWith("animation"),
    );
    return `\0${pseudo}{${own.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";")}}`;
  });
  if (node.matches(".unpictured")) rules.push("\0{opacity:0}");
  const name = classes.get(rules.join("")) ?? `s${classes.size}`;
  classes.set(rules.join(""), name);
  copy.removeAttribute("style");
  copy.setAttribute("class", name);
  if (node instanceof HTMLInputElement) copy.setAttribute("value", node.value);
  if (node instanceof HTMLInputElement) copy.toggleAttribute("checked", node.checked);
  if (node instanceof HTMLOptionElement) copy.toggleAttribute("selected", node.selected);
  copy.append(...[...node.childNodes].map((child) => copyOf(child, classes)));
  return copy;
}

/** An element without its children. A clone of a custom element would run its constructor. */
function shellOf(element: Element) {
  if (element instanceof HTMLCanvasElement)
    return Object.assign(new Image(), { src: element.toDataURL() });
  return customElements.get(element.localName) ? make("div", "") : (element.cloneNode() as Element);
}

/** The nearest colour behind an element. */
function groundOf(element: Element): string {
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" && element.parentElement
    ? groundOf(element.parentElement)
    : colour;
}
