/** What the inspector shows. It is loaded once the user turns to the network. */

export { Editor } from "../edits/editor.js";
export { mapPanel, narrowingFor } from "./filter-panel.js";
export { layerPanel } from "./layer-panel.js";
export { walkGrid } from "./parts.js";
export { unitPanel } from "./unit-panel.js";
