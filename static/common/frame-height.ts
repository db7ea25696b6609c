/** A page in a frame tells its parent what height suits it. `components/frame-code.ts` has the listener. */

/** A slide fills any frame, so its height comes from the width alone: 480 pixels for 760. */
const SLIDE = { share: 480 / 760, least: 440, most: 680 };
/** A notebook keeps the toolbar, and what is said of the user's data. */
const LEAST_IN_NOTEBOOK = 600;

/** The parent's answer changes neither kind of height, so there is no loop. */
export function tellHeight() {
  const root = document.documentElement;
  let told = 0;
  // `styles/frame.css` gives this to a page that is as high as its content.
  const isFlowing = () => !!getComputedStyle(root).getPropertyValue("--vh");
  const least = root.classList.contains("notebook") ? LEAST_IN_NOTEBOOK : SLIDE.least;
  const ofSlide = () => Math.min(Math.max(least, SLIDE.share * innerWidth), SLIDE.most);
  const limit = () => root.style.setProperty("--slide-height", `${ofSlide()}px`);
  limit();
  addEventListener("resize", limit);
  const tell = () => {
    const height = Math.ceil(isFlowing() ? root.getBoundingClientRect().height : ofSlide());
    if (!root.matches(".embedded, .notebook") || !innerWidth || height === told) return;
    told = height;
    parent.postMessage({ type: "convscope:height", height }, "*");
  };
  // Until the figure is there, the frame keeps its height, so the page around it moves only once.
  addEventListener("load", async () => {
    if (!isFlowing()) tell();
    await (window as any).settled?.();
    new ResizeObserver(tell).observe(root);
  });
}
