/** Says, on any page, how far a large download has come. */

import { html } from "lit";
import { downloadProgress } from "../common/large-files.ts";
import { _ } from "../common/text.ts";
import { mount } from "./view.ts";

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

mount(document.body, () => {
  if (!downloadProgress.value) return null;
  const { done, total } = downloadProgress.value;
  const facts = { done: megabytes(done), total: megabytes(total) };
  return html`<label class="downloading unpictured" data-testid="downloading">
    ${_("Downloading the network: %(done)s of %(total)s MB", facts)}
    <progress max=${total} value=${done}></progress>
  </label>`;
});
