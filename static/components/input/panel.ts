/** The pad and its tools: all that decides what the network is given. */

import { find, setText } from "../../common/dom.ts";
import { isEqual } from "../../common/equal.ts";
import { Refusal, Unreachable } from "../../common/errors.ts";
import { LatestTask, track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import type { Engine, Region, Sample } from "../../engine/engine.ts";
import { undoHistory } from "../../state/undo.ts";
import { saveFile } from "../../state/uploads.ts";
import { save, saved } from "../../state/work.ts";
import type { Config } from "./config.ts";
import { listenForFiles } from "./files.ts";
import type { Input } from "./link.ts";
import { sampleNamed } from "./link.ts";
import { Notice } from "./notice.ts";
import { Drawing, type Stroke } from "./pad/drawing.ts";
import { Pad } from "./pad/pad.ts";
import { type Opening, Picture } from "./pad/picture.ts";
import type { InputRequest } from "./reader.ts";
import { fitFor, handOn, saveInput } from "./saved.ts";
import { connectUndo } from "./undo-tools.ts";

/** Of a picture. */
export type Source = [name: string, load: () => Promise<Opening>];

export class InputPanel {
  notice = new Notice();
  /** Called whenever the input changes. */
  onChange = () => {};
  /** Called after that, unless a link changed it. */
  onEdit: (gesture?: "stroke") => void = () => {};
  /** Called when the pen has left the pad. */
  onLift = () => {};
  /** Called when a file that the user has given is on the pad. */
  onFile = () => {};
  /** Gives the sample to restore in place of one that does not suit the page just now. */
  suited = (sample: Sample) => sample;

  /**
   * The camera, while it lies over the pad. `request` stays what is beneath, so no link, saved work
   * or undo history ever meets a frame.
   */
  cover: { isLive: boolean; freeze: () => void; close: () => void } | null = null;

  #centring = find("#centring", HTMLInputElement);
  #eraser = find("#eraser", HTMLInputElement);
  #hint = find("#pad-hint", HTMLElement);
  #field = find("#pad-field", HTMLElement);
  #options = find("#pad-options", HTMLElement);
  #drawing = new Drawing(() => this.#changed(), undoHistory);
  #engine;
  #config;
  #pad;
  /** As it was at the last change. */
  #scene = this.#drawing.scene;
  /** Counts the user's inputs, so that a picture that opens late gives way to a later input. */
  #turn = 0;
  #isRestoring = false;
  #wantsDigits = true;
  #markStarted = () => {};
  /** Resolves once the pad holds what the address says, or the page has given up on that. */
  started = new Promise((resolve) => (this.#markStarted = () => resolve(null)));
  /** Resolves once the picture that was last asked for is on the pad, or has failed to open. */
  opened = Promise.resolve(true);
  #markAnswered = () => {};
  /** Resolves once the first reading is shown, or has failed. What is less urgent loads after that. */
  answered = new Promise((resolve) => (this.#markAnswered = () => resolve(null)));
  /** What the network receives of the pad, and the part of the input that a unit sees. */
  #seen: { toPad?: DOMMatrix; frame?: DOMRect; region?: Region | null } = {};

  constructor(engine: Engine, config: Config) {
    this.#engine = engine;
    this.#config = config;
    const width = find("#width", HTMLInputElement);
    this.#pad = new Pad(find("#pad", HTMLCanvasElement), config.pad, this.#drawing, () => {
      const erase = this.#eraser.checked;
      return config.isColour && !erase ? null : { width: width.valueAsNumber, erase };
    });
    this.#pad.onLift = () => {
      this.save();
      this.onLift();
    };
    connectUndo((action) => this.#replaceScene(action));
    document
      .querySelector("#clear")
      ?.addEventListener("click", () => this.#replaceScene(() => this.#startWith(null)));
    this.#showOptions(!!saved("pad options"));
    find("#more", HTMLElement).addEventListener("click", () => {
      this.#showOptions(!!this.#options.hidden);
      save("pad options", !this.#options.hidden);
    });
    this.#centring.addEventListener("change", () => {
      this.save();
      this.onChange();
      this.onEdit();
    });
    listenForFiles(
      (file) => track(this.openFile(file, file.name).then((isOpen) => isOpen && this.onFile())),
      () => this.notice.aboutNoFile(),
    );
    this.#showState();
  }

  /** The pad works from the first moment; the rest of the page follows once the server answers. */
  startOrRetry(start: () => Promise<void>) {
    new LatestTask().run(
      () => start().then(this.#markStarted),
      (error) => {
        this.fail(error);
        if (!(error instanceof Unreachable)) this.#markStarted();
      },
    );
  }

  fail(error: unknown) {
    find("main", HTMLElement).classList.add("stale");
    this.notice.aboutReading(error);
    this.#markAnswered();
  }

  /** What had failed has now been read. */
  recover() {
    find("main", HTMLElement).classList.remove("stale");
    this.notice.readingArrived();
    this.#markAnswered();
  }

  get request(): InputRequest {
    return { scene: this.#drawing.scene, fit: fitFor(this.#centring.checked, this.#config) };
  }

  /** @param wanted whether the empty pad asks for a digit, or for any drawing */
  askForDigits(wanted: boolean) {
    this.#wantsDigits = wanted;
    const hint = wanted ? _("Drop a picture of one digit") : _("Drop a picture");
    if (!this.#config.isColour) setText(find("#drop-hint", HTMLElement), hint);
    this.#showState();
  }

  get isDrawing() {
    return this.#pad.isDown || !!this.cover?.isLive;
  }

  /** A picture that is still opening, or an example that is being drawn, gives way to it. */
  coverWith(cover: InputPanel["cover"]) {
    this.#turn++;
    this.cover = cover;
    this.notice.padChanged();
    this.#showState();
  }

  /** Whether a link would leave the picture behind. */
  get hasUpload() {
    return !!this.#drawing.scene.picture?.isUpload;
  }

  get isUntouched() {
    return this.#turn === 0;
  }

  /** @returns whether it is now on the pad */
  openSample(sample: Sample): Promise<boolean> {
    return this.#open(...this.#opening(sample), (picture) => this.#startWith(picture));
  }

  /**
   * Puts on the pad what a link, the history or the saved work holds. Undo brings back what was there.
   */
  async restore(
    { sample: asked, upload, strokes: given, fit }: Input,
    {
      isLinked = true,
      isUndoable = !this.isUntouched,
    }: { isLinked?: boolean; isUndoable?: boolean } = {},
  ) {
    const { scene } = this.#drawing;
    const sample = asked && this.suited(asked);
    const wanted = sample === asked ? given : [];
    const strokes = isEqual(wanted, scene.strokes) ? scene.strokes : wanted;
    const put = (picture: Picture | null) => {
      this.#isRestoring = true;
      const isSame = picture === scene.picture && strokes === scene.strokes;
      this.#drawing.replace({ picture, strokes, isLinked }, isUndoable && !isSame);
      this.#isRestoring = false;
    };
    this.#centring.checked = fit !== "none";
    const source: Source | null | undefined = sample
      ? this.#opening(sample)
      : upload && [_("The picture"), async () => upload];
    const isThere =
      sample?.id === scene.picture?.sample &&
      (!!sample || upload?.upload === scene.picture?.upload);
    if (!source || isThere) this.#replaceScene(() => put(source ? scene.picture : null));
    else if (!(await this.#open(...source, put))) this.onChange();
  }

  /** @returns whether what is on the pad is now part of the user's saved work */
  save(): boolean {
    return saveInput(this.request, this.#config);
  }

  /** @returns whether the next page will find what is on the pad */
  handOn(): boolean {
    return this.save() || handOn(this.request, this.#config);
  }

  /**
   * Outlines the part of the pad that the network receives.
   * @param shape that of the input
   */
  showFrame(padToInput: DOMMatrix | null, [, rows, columns]: number[]) {
    const toPad = padToInput?.inverse();
    const frame = toPad && mapped(toPad, new DOMRect(0, 0, columns, rows));
    this.#seen = { ...this.#seen, toPad, frame };
    this.#outline();
    this.showField(this.#seen.region ?? null);
  }

  /** A picture may lose its edges, so its frame always shows. A drawing's shows with its switch. */
  #outline() {
    if (this.cover) return;
    const isShown = !this.#options.hidden || this.#config.isColour || this.hasUpload;
    this.#pad.outline((isShown && this.#seen.frame) || null);
  }

  #showOptions(isOpen: boolean) {
    this.#options.hidden = !isOpen;
    find("#more", HTMLElement).ariaExpanded = String(isOpen);
    // Out of sight, an eraser would pass for a broken pen.
    if (!isOpen) this.#takePen();
    this.#outline();
  }

  #takePen() {
    this.#eraser.checked = false;
    Object.assign(document.querySelector("[value=pen]") ?? {}, { checked: true });
  }

  /**
   * Shows strokes that are not the user's. They are not saved, and the pen replaces them.
   * @returns whether they are still on the pad, whenever it is called
   */
  showExample(strokes: Stroke[]): () => boolean {
    const scene = { picture: null, strokes, isLinked: true, isExample: true };
    const isUndoable = !this.isUntouched && !this.#drawing.scene.isExample;
    this.#isRestoring = true;
    this.#drawing.replace(scene, isUndoable);
    this.#isRestoring = false;
    const turn = this.#turn;
    return () => turn === this.#turn;
  }

  /** @param region of the input */
  showField(region: Region | null) {
    this.#seen.region = region;
    const { toPad } = this.#seen;
    this.#field.toggleAttribute("hidden", !region || !toPad);
    if (!region || !toPad) return;
    // A side that lies beyond the pad is drawn along its edge.
    const share = (at: number) => Math.min(99, Math.max(1, (100 * at) / this.#config.pad));
    const { left, top, right, bottom } = region;
    const box = mapped(toPad, new DOMRect(left, top, right + 1 - left, bottom + 1 - top));
    const insets = [
      share(box.top),
      100 - share(box.right),
      100 - share(box.bottom),
      share(box.left),
    ];
    this.#field.style.inset = insets.map((inset) => `${inset}%`).join(" ");
  }

  #changed() {
    const { picture, strokes } = this.#drawing.scene;
    // Back may change only what is selected.
    if (picture !== this.#scene.picture || strokes !== this.#scene.strokes) this.cover?.close();
    this.#scene = this.#drawing.scene;
    this.#turn++;
    this.#pad.refresh();
    this.notice.padChanged();
    this.#showState();
    this.onChange();
    if (this.#isRestoring) return;
    if (!this.#pad.isDown) this.save();
    this.onEdit(this.#pad.isDown ? "stroke" : undefined);
  }

  #showState() {
    const { picture, strokes, isExample } = this.#drawing.scene;
    const digit = picture || isExample ? _("Draw here to start your own") : _("Draw a digit here");
    const invitation = this.#wantsDigits ? digit : _("Draw here");
    const isDrawn = strokes.length && !isExample;
    setText(this.#hint, isDrawn || this.#config.isColour ? "" : invitation);
  }

  /** What follows a fresh start is drawing, not erasing. */
  #startWith(picture: Picture | null) {
    this.cover?.close();
    this.#takePen();
    if (picture) this.#drawing.replace({ picture, strokes: [] });
    else this.#drawing.clear();
  }

  /** Runs something that replaces the scene, and may do so in the middle of a stroke. */
  #replaceScene(action: () => void) {
    const wasDown = this.#pad.isDown;
    this.#pad.lift();
    this.#turn++;
    action();
    if (wasDown) this.onLift();
    this.#showState();
  }

  #open(name: string, load: () => Promise<Opening>, put: (picture: Picture) => void) {
    this.opened = this.#load(name, load, put);
    return this.opened;
  }

  /** The pad keeps what it has until the engine has read the file. */
  async #load(name: string, load: () => Promise<Opening>, put: (picture: Picture) => void) {
    const mine = ++this.#turn;
    setText(this.#hint, _("Opening…"));
    try {
      const picture = await track(
        load().then((opening) =>
          Picture.open(this.#engine, opening, this.request.fit, this.#config),
        ),
      );
      if (mine !== this.#turn) return false;
      this.#replaceScene(() => put(picture));
      return true;
    } catch (error) {
      if (mine !== this.#turn) return false;
      this.notice.aboutFile(name, error);
      this.#showState();
      return false;
    }
  }

  #opening({ id, label, origin }: Sample): Source {
    const isOwn = origin || sampleNamed(id, { samples: [], data: this.#config.data });
    return [
      _("Sample %(label)s", { label }),
      async () => {
        const file = await this.#engine.sample(id);
        // A model's own example is no sample of another model, and goes there as a file.
        return {
          file,
          sample: id,
          upload: isOwn ? await saveFile(file) : undefined,
        };
      },
    ];
  }

  openFile(file: Blob, name: string) {
    const { bodyBytes } = this.#config;
    const load = async () => {
      // Sending it anyway would end in a broken connection, which says nothing of the cause.
      if (file.size > bodyBytes - 1024) {
        throw new Refusal(_("A file may be %(size)s MB at most.", { size: bodyBytes / 2 ** 20 }));
      }
      // A copy outlives the file, and shows a folder or an unreadable file for what it is.
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Refusal(_("It cannot be read; is it a folder?"));
      });
      const copy = new Blob([bytes]);
      return { file: copy, upload: await saveFile(copy) };
    };
    return this.#open(name, load, (picture) => this.#startWith(picture));
  }
}

/** @param matrix it may swap the axes, but turns nothing */
function mapped(matrix: DOMMatrix, { left, top, right, bottom }: DOMRect) {
  const [from, to] = [
    { x: left, y: top },
    { x: right, y: bottom },
  ].map((corner) => matrix.transformPoint(corner));
  return new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y);
}
