/** The settings of the next run, and the editor of its layers. */

import { computed } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { radios } from "../../components/choices.ts";
import { Controls } from "../../components/controls.ts";
import { StackEditor } from "../../components/stack-editor.ts";
import { mount } from "../../components/view.ts";
import { architectureOf } from "../../engine/stack/costs.ts";
import { checkStack } from "../../engine/stack/layers.ts";
import { completed } from "../../engine/training/build.ts";
import { DIGITS } from "../../engine/training/running.ts";
import {
  CHOICES,
  choices,
  INPUT,
  labelOf,
  NETWORKS,
  networkId,
  networkSettings,
  SEEDS,
  type Settings,
} from "../../engine/training/settings.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { watch } from "../../state/store.ts";
import { summarise } from "./names.ts";

/** A few drawings need far less training than the digits do. */
const FOR_DATA = { own: { length: 2000 }, digits: { length: 20_000 }, fashion: { length: 20_000 } };

type Change = (change: Partial<Settings>) => void;

export function mountForm(bench: Workbench, change: Change, tell: (words: string) => void) {
  const settings = computed(() => bench.work.settings);
  const classes = computed(
    () => (settings.value.data === "own" ? bench.work.classes : DIGITS).length,
  );
  const seed = new Controls<Settings>({ doc: () => settings.value, update: change });
  mount(find("#chosen", HTMLElement), () => summarise(settings.value));
  mount(find("#settings", HTMLElement), () => {
    const { caption, input } = seed.field(_("Seed"), "seed", SEEDS);
    const flags = choices.filter(([, { options }]) => typeof options[0] === "boolean");
    const menus = choices.filter((choice) => !flags.includes(choice) && choice[0] !== "data");
    return html`
      ${networkMenu(settings.value, change)}
      ${menus.map((choice) => settingMenu(choice, settings.value, change))}
      <div class="setting">${caption}${input}</div>
      <div class="flags">${flags.map((choice) => settingSwitch(choice, settings.value, change))}</div>`;
  });
  const editor = new StackEditor(
    {
      doc: () => ({ input: INPUT, layers: settings.value.layers }),
      update({ layers }) {
        checkStack({ input: INPUT, layers });
        change({ layers });
      },
    },
    tell,
    () => settings.value.activation,
  );
  mount(find("#editor", HTMLElement), () => [editor.view(), editor.adding()]);
  mount(find("#network-size", HTMLElement), () => sizeOf(settings.value, classes.value));
  watch(() => seed.mistake || editor.fields.mistake, tell);
}

/** The user's photos are one more choice, though they are no setting of a run. */
export function dataChoice(
  chosen: Settings["data"] | "photos",
  change: Change,
  showPhotos: () => void,
) {
  const { label, options, format = String } = CHOICES.data;
  return radios<typeof chosen>({
    name: "data",
    label,
    options: {
      ...Object.fromEntries(options.map((data) => [data, format(data)])),
      photos: _("My photos"),
    },
    chosen,
    choose: (data) => (data === "photos" ? showPhotos() : change({ data, ...FOR_DATA[data] })),
  });
}

const option = (value: unknown, words: string, isSelected: boolean, isHidden = false) =>
  html`<option value=${String(value)} .selected=${live(isSelected)} ?hidden=${isHidden}>${words}</option>`;

function networkMenu(settings: Settings, change: Change) {
  const chosen = networkId(settings);
  const choose = ({ target }: Event) =>
    change(networkSettings((target as HTMLSelectElement).value));
  return html`<label class="setting">${_("Network")}
    <select class="button" name="network" @change=${choose}>
      ${Object.entries(NETWORKS).map(([id, { title }]) => option(id, title, id === chosen))}
      ${option("", _("Your network"), !chosen, true)}
    </select>
  </label>`;
}

type Choice = (typeof choices)[number];

function settingMenu(
  [key, { options, format = String }]: Choice,
  settings: Settings,
  change: Change,
) {
  const choose = ({ target }: Event) => {
    change({ [key]: options[(target as HTMLSelectElement).selectedIndex] });
  };
  return html`<label class="setting" ?hidden=${key === "count" && settings.data === "own"}>${labelOf(key, settings)}
    <select class="button" name=${key} @change=${choose}>
      ${options.map((value) => option(value, format(value), value === settings[key]))}
    </select>
  </label>`;
}

const settingSwitch = ([key, { label }]: Choice, settings: Settings, change: Change) =>
  html`<label class="toggle"><input type="checkbox" role="switch" name=${key} .checked=${!!settings[key]}
    @change=${() => change({ [key]: !settings[key] })}>${label}</label>`;

function sizeOf(settings: Settings, classes: number): string {
  try {
    return _("%(count)s parameters", {
      count: architectureOf(INPUT, completed(settings, classes)).parameters,
    });
  } catch (error) {
    if (error instanceof Refusal) return ""; // The editor gives the reason, beside the layer.
    throw error;
  }
}
