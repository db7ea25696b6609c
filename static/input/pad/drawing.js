/** What is on the pad, and its history. Scenes and strokes are never changed, only replaced. */

/** @import {Picture} from "./picture.js" */

/** @typedef {[number, number]} Point */
/** @typedef {{points: Point[], width: number, erase: boolean}} Stroke */
/** @typedef {{picture: Picture | null, strokes: Stroke[]}} Scene */

/** @type {Scene} */
const EMPTY = { picture: null, strokes: [] };
const UNDO_DEPTH = 200;

export class Drawing {
  scene = EMPTY;
  /** @type {Scene[]} */
  #past = [];
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get isEmpty() {
    return !this.scene.picture && !this.scene.strokes.length;
  }

  /**
   * The eraser works on a picture; the pen replaces it with a new drawing.
   * @param {Stroke} stroke
   */
  begin(stroke) {
    const { picture, strokes } = this.scene;
    if (picture && !stroke.erase) this.#advance({ picture: null, strokes: [stroke] });
    else this.#advance({ picture, strokes: [...strokes, stroke] });
  }

  /**
   * Lengthens the newest stroke.
   * @param {Point[]} points
   */
  extend(points) {
    const { picture, strokes } = this.scene;
    const last = strokes[strokes.length - 1];
    const longer = { ...last, points: [...last.points, ...points] };
    this.#show({ picture, strokes: [...strokes.slice(0, -1), longer] });
  }

  /**
   * @param {Scene} scene
   * @param {boolean} [undoable]
   */
  replace(scene, undoable = true) {
    if (undoable) this.#advance(scene);
    else this.#show(scene);
  }

  clear() {
    if (!this.isEmpty) this.#advance(EMPTY);
  }

  undo() {
    const earlier = this.#past.pop();
    if (earlier) this.#show(earlier);
  }

  /** @param {Scene} scene */
  #advance(scene) {
    this.#past = [...this.#past.slice(1 - UNDO_DEPTH), this.scene];
    this.#show(scene);
  }

  /** @param {Scene} scene */
  #show(scene) {
    this.scene = scene;
    this.#changed();
  }
}
