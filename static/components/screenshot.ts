/**
 * A part of the page as a PNG. A browser draws HTML into a canvas only as an SVG image, which can load
 * nothing. So the part is copied with its styles written out, and its canvases as data.
 */

import { contextOf, make, shape } from "../common/dom.ts";
import { location } from "../common/host.ts";
import { readFile } from "./read-file.ts";

/** Pixels of the picture for each of the page's. */
const SHARPNESS = 2;
/** Safari makes no larger canvas. */
const MOST_PIXELS = 4096 ** 2;
const MARGIN = 14;
const HEADING = 30;
/** How long Safari gets to decode the pictures and the typeface within an SVG image. */
const DECODING_MS = 120;

/** `url` is a data URL, since the pages' policy forbids a blob's. `ground` is the colour at the edges. */
export type Screenshot = { file: File; url: string; ground: string };

/** The parts of the page that can now be saved as pictures. One with `data-subject` is offered first. */
export const picturableParts = () =>
  [...document.querySelectorAll("[data-picture]")]
    .filter((part) => part instanceof HTMLElement)
    .filter((part) => part.offsetHeight && getComputedStyle(part).visibility === "visible");

/**
 * Whatever has the class `unpictured` is left out. A `data-heading` is written above, and so is a
 * `data-caveat` of anything around it.
 */
export async function screenshotOf(part: HTMLElement): Promise<Screenshot> {
  const size = {
    width: Math.max(part.offsetWidth, part.scrollWidth),
    height: Math.max(part.offsetHeight, part.scrollHeight),
  };
  const image = await imageOf(part, size);
  const caveat = part.closest("[data-caveat]")?.getAttribute("data-caveat");
  const heading = [part.dataset.heading, caveat].filter(Boolean).join(" · ");
  const top = MARGIN + (heading ? HEADING : 0);
  const width = size.width + 2 * MARGIN;
  const height = top + size.height + MARGIN;
  const scale = Math.min(SHARPNESS, Math.sqrt(MOST_PIXELS / (width * height)));
  const pixels = { width: width * scale, height: height * scale };
  const context = contextOf(Object.assign(make("canvas", ""), pixels));
  context.scale(scale, scale);
  // Safari starts to decode what a `foreignObject` holds only at a first try, which lacks it.
  context.drawImage(image, MARGIN, top, size.width, size.height);
  await new Promise((resolve) => setTimeout(resolve, DECODING_MS));

  const { color, fontFamily } = getComputedStyle(part);
  const ground = groundOf(part);
  context.fillStyle = ground;
  context.fillRect(0, 0, width, height);
  Object.assign(context, { fillStyle: color, font: `700 15px ${fontFamily}`, textBaseline: "top" });
  context.fillText(heading, MARGIN, MARGIN, size.width);
  context.drawImage(image, MARGIN, top, size.width, size.height);
  const blob = await new Promise<Blob | null>((resolve) => context.canvas.toBlob(resolve));
  if (!blob) throw new Error("The picture is too large");
  const name = `convscope-${(part.id || part.dataset.figure) ?? "picture"}.png`;
  const file = new File([blob], name, { type: blob.type });
  return { file, url: await readFile(file, "readAsDataURL", Infinity), ground };
}

async function imageOf(part: HTMLElement, size: { width: number; height: number }) {
  /** The class for each distinct style. */
  const classes: Map<string, string> = new Map();
  const copy = copyOf(part, classes) as HTMLElement;
  Object.assign(copy.style, {
    position: "relative",
    inset: 0,
    margin: 0,
    zoom: 1,
    overflow: "visible",
  });
  const sheet = [
    ...[...document.styleSheets].flatMap(typefacesIn),
    ...[...classes].map(([rules, name]) => rules.replaceAll("\0", `.${name}`)),
    "*{scrollbar-width:none!important}",
  ].join("");
  const svg = shape("svg", size, shape("style", {}, sheet), shape("foreignObject", size, copy));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();
  return image;
}

/** Their rules hold their files, as data URLs. */
function typefacesIn(group: CSSStyleSheet | CSSLayerBlockRule): string[] {
  // A sheet that a browser's extension has added cannot be read.
  if ("href" in group && !group.href?.startsWith(location.origin)) return [];
  return [...group.cssRules].flatMap((rule) => {
    if (rule instanceof CSSLayerBlockRule) return typefacesIn(rule);
    return rule instanceof CSSFontFaceRule ? [rule.cssText] : [];
  });
}

function copyOf(node: Node, classes: Map<string, string>): Node {
  if (!(node instanceof Element)) return node.cloneNode();
  if (isUnseen(node)) return new Text();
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
  rules.push(...mendsForSafari(getComputedStyle(node)));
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

function* mendsForSafari({ flexWrap, columnGap, boxShadow, outlineStyle }: CSSStyleDeclaration) {
  // Rounded as text, the widths that just fill a line may add up to more than it.
  if (flexWrap === "wrap" && Number.parseFloat(columnGap))
    yield `\0{column-gap:calc(${columnGap} - .1px)}`;
  // It draws only part of a shadow in an SVG image, so one that is a ring becomes an outline.
  const [, colour, width, inset] =
    /^(\w+\([^)]*\)) 0px 0px 0px (\S+)( inset)?$/.exec(boxShadow) ?? [];
  if (colour && outlineStyle === "none")
    yield `\0{box-shadow:none;outline:${width} solid ${colour};outline-offset:-${inset ? width : "0px"}}`;
}

/** A menu shows its chosen option, although that has no box. */
const isUnseen = (element: Element) =>
  element instanceof HTMLDialogElement ||
  (element instanceof HTMLElement &&
    !element.closest("select > *") &&
    getComputedStyle(element).display === "none");

/** An element without its children. A clone of a custom element would run its constructor. */
function shellOf(element: Element): Element {
  if (element instanceof HTMLCanvasElement)
    return Object.assign(new Image(), { src: element.toDataURL() });
  if (element instanceof HTMLImageElement && element.naturalWidth) {
    const size = { width: element.naturalWidth, height: element.naturalHeight };
    const canvas = Object.assign(make("canvas", ""), size);
    contextOf(canvas).drawImage(element, 0, 0);
    return shellOf(canvas);
  }
  return customElements.get(element.localName) ? make("div", "") : (element.cloneNode() as Element);
}

/** The nearest colour behind an element. */
function groundOf(element: Element): string {
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" && element.parentElement
    ? groundOf(element.parentElement)
    : colour;
}
