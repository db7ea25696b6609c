/**
 * Sets the classes that say how the page is laid out. It runs before anything is shown.
 * - `embedded`: the link asks for its view alone.
 * - `slide`: embedded or presenting, so the view fills the window and nothing scrolls.
 * - `across`: there is room for a network's layers side by side.
 */

{
  const { classList } = document.documentElement;
  const [tablet, wide] = ["(width >= 640px)", "(width >= 1240px) and (height >= 560px)"].map(
    (query) => matchMedia(query),
  );
  const asks = (key: string) => new URLSearchParams(location.hash.slice(1)).get(key) === "1";

  const update = () => {
    const before = classList.value;
    const isEmbedded = classList.toggle("embedded", asks("embed"));
    const isSlide = tablet.matches && (isEmbedded || classList.contains("presenting"));
    classList.toggle("slide", isSlide);
    classList.toggle("across", isSlide || wide.matches);
    if (classList.value !== before) dispatchEvent(new Event("displaychange"));
  };

  classList.toggle("presenting", asks("present"));
  update();
  for (const query of [tablet, wide]) query.addEventListener("change", update);
  for (const type of ["popstate", "present"]) addEventListener(type, update);
}
