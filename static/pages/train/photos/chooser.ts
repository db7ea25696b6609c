/** A button that opens the browser's choice of files. */

import { html, nothing } from "lit";

type About = { id?: string; title?: string; takes: "file" | "files" | "folder" };

export function chooser(words: string, receive: (files: File[]) => void, about: About) {
  const { id, title, takes } = about;
  const open = ({ currentTarget }: Event) =>
    ((currentTarget as Element).nextElementSibling as HTMLElement).click();
  const take = ({ target }: Event) => {
    const field = target as HTMLInputElement;
    if (field.files?.length) receive([...field.files]);
    field.value = ""; // Or else choosing the same files again would be no change.
  };
  return html`<button type="button" id=${id ?? nothing} class="button" title=${title ?? nothing}
      @click=${open}>${words}</button>
    <input type="file" hidden accept=${takes === "folder" ? nothing : "image/*"}
      ?multiple=${takes === "files"} ?webkitdirectory=${takes === "folder"} @change=${take}>`;
}
