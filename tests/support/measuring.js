// What a page's layout gets wrong, as the browser measures it. `measuring.py` runs these.

/** Pairs of visible texts that lie over one another. */
function overlaps() {
  const texts = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const own = node.parentElement;
    const shows = own.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!node.data.trim() || !shows || own.closest("option, title")) continue;
    const range = new Range();
    range.selectNode(node);
    texts.push(...[...range.getClientRects()].map((line) => ({ node, ...letters(line, own) })));
  }
  const cross = (a, b) =>
    a.node !== b.node &&
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return texts.flatMap((a, i) =>
    texts
      .slice(i + 1)
      .filter((b) => cross(a, b))
      .map((b) => [a, b].map(({ node }) => node.data.trim())),
  );
}

/** The part of a line that its letters cover, and that nothing clips. */
function letters(line, element) {
  let [left, right] = [line.left, line.right];
  let [top, bottom] = [line.top + line.height / 5, line.bottom - line.height / 5];
  for (let frame = element; frame; frame = frame.parentElement) {
    const { overflow, contain, display } = getComputedStyle(frame);
    if (display === "contents" || (overflow === "visible" && contain !== "strict")) continue;
    const box = frame.getBoundingClientRect();
    [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
    [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
  }
  return { left, top, right, bottom };
}

/** Whatever scrolls, or cuts a figure off, with how far. */
function scrolling(axes) {
  const root = document.documentElement;
  return [root, ...document.querySelectorAll("body *")].flatMap((one) => {
    const scrolls =
      /auto|scroll/.test(getComputedStyle(one).overflow) ||
      one.matches("html, .tour-figure, .live-box");
    if (!scrolls || !one.checkVisibility({ visibilityProperty: true })) return [];
    const excess = axes.map((axis) => one[`scroll${axis}`] - one[`client${axis}`]);
    return Math.max(...excess) > 1 ? [[one.id || one.className || one.tagName, ...excess]] : [];
  });
}

/** By place, the size of the smallest map, picture or cell of numbers. */
function cellSizes() {
  const sizes = {};
  const note = (key, size) => {
    if (size) sizes[key] = Math.min(size, sizes[key] ?? Infinity);
  };
  for (const { dataset, block, hidden } of document.querySelectorAll("layer-view"))
    if (block && !hidden && block.maps[0].rows > 1 && block.maps.length > 1)
      note(dataset.layer, block.maps[0].cell);
  const cells =
    ".numbers > *, .shift-map > *, .confusion td, canvas:not(.pad, .pad *, layer-view *)";
  for (const cell of document.querySelectorAll(cells)) {
    const within = cell.closest("[data-figure], [id]:not(canvas), main");
    const { width, height } = cell.getBoundingClientRect();
    // A canvas goes by its position, as its number of pixels may follow its size.
    const which = cell.matches("canvas")
      ? `canvas ${[...within.querySelectorAll("canvas")].indexOf(cell)}`
      : "cell";
    note(`${within.dataset.figure ?? within.id} ${which}`, Math.min(width, height));
  }
  return sizes;
}

Object.assign(globalThis, { overlaps, scrolling, cellSizes });
