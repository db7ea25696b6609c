/** What the inspector shows. It is loaded once the user turns to the network. */

export { Editor } from "../edits/editor.js";
export { mapPanel, narrowingFor } from "./filter-panel.js";
export { connectHandover } from "./handover.js";
export { layerPanel } from "./layer-panel.js";
export { walkGrid } from "./parts.js";
export { Patches } from "./patches.js";
export { unitPanel } from "./unit-panel.js";
