/** What is on the pad. Scenes and strokes are never changed, only replaced. */

import { backTo, type UndoHistory } from "../../../state/undo.ts";
import type { Picture } from "./picture.ts";

export type Point = [number, number];
export type Stroke = { points: Point[]; width: number; erase: boolean };
export interface Scene {
  picture: Picture | null;
  strokes: Stroke[];
  /** A link or a lesson has put it there, and the user has not changed it. */
  isLinked?: boolean;
  /** The page has drawn it. */
  isExample?: boolean;
}

const EMPTY: Scene = { picture: null, strokes: [] };

export class Drawing {
  scene = EMPTY;
  #history;
  #changed;

  constructor(changed: () => void, history?: UndoHistory) {
    this.#history = history;
    this.#changed = changed;
  }

  get isEmpty() {
    return !this.scene.picture && !this.scene.strokes.length;
  }

  /** The eraser works on a picture or an example; the pen replaces either with a new drawing. */
  begin(stroke: Stroke) {
    const { picture, strokes, isExample } = this.scene;
    if ((picture || isExample) && !stroke.erase)
      this.#advance({ picture: null, strokes: [stroke] });
    else this.#advance({ picture, strokes: [...strokes, stroke] });
  }

  /** Lengthens the newest stroke. */
  extend(points: Point[]) {
    const { picture, strokes } = this.scene;
    const last = strokes[strokes.length - 1];
    const longer = { ...last, points: [...last.points, ...points] };
    this.#show({ picture, strokes: [...strokes.slice(0, -1), longer] });
  }

  replace(scene: Scene, undoable = true) {
    if (undoable) this.#advance(scene);
    else this.#show(scene);
  }

  clear() {
    if (!this.isEmpty) this.#advance(EMPTY);
  }

  #advance(scene: Scene) {
    const show = (other: Scene) => this.#show(other);
    this.#history?.add(backTo(this.scene, () => this.scene, show));
    this.#show(scene);
  }

  #show(scene: Scene) {
    this.scene = scene;
    this.#changed();
  }
}
