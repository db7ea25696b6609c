/** What is on the pad. Scenes and strokes are never changed, only replaced. */

/** @import {UndoHistory} from "../../common/undo.js" */
/** @import {Picture} from "./picture.js" */

/** @typedef {[number, number]} Point */
/** @typedef {{points: Point[], width: number, erase: boolean}} Stroke */
/**
 * `isLinked` marks what a link or a lesson has put there, until the user changes it.
 * @typedef {{picture: Picture | null, strokes: Stroke[], isLinked?: boolean}} Scene
 */

/** @type {Scene} */
const EMPTY = { picture: null, strokes: [] };

export class Drawing {
  scene = EMPTY;
  #history;
  #changed;

  /**
   * @param {() => void} changed
   * @param {UndoHistory} [history]
   */
  constructor(changed, history) {
    this.#history = history;
    this.#changed = changed;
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

  /** @param {Scene} scene */
  #advance(scene) {
    const earlier = this.scene;
    this.#history?.add(() => this.#show(earlier));
    this.#show(scene);
  }

  /** @param {Scene} scene */
  #show(scene) {
    this.scene = scene;
    this.#changed();
  }
}
