/** A page's state, as a signal. A state is never changed, only replaced. */

import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals-core";

/**
 * Names a run of small changes, such as a drag, which Back takes back all at once. The changes of
 * "play" and "fallback" get no entry of their own in the browser's history.
 */
export type Gesture = string;

export class Store<State extends object> {
  #last;
  #parts = new Map<keyof State, ReadonlySignal<unknown>>();

  constructor(state: State) {
    this.#last = signal<{ state: State; gesture?: Gesture }>({ state });
  }

  /** A view or an effect that reads this runs again at any change. */
  get state() {
    return this.#last.value.state;
  }

  /** One that reads this runs again only when that part changes. */
  get<Key extends keyof State>(key: Key) {
    const part = this.#parts.get(key) ?? computed(() => this.state[key]);
    this.#parts.set(key, part);
    return part.value as State[Key];
  }

  update(change: Partial<State>, gesture?: Gesture) {
    this.#last.value = { state: { ...this.#last.peek().state, ...change }, gesture };
  }

  /**
   * For work that depends on what has changed, and how. Listeners are called in the order in which
   * they came. What one of them changes is told to all afterwards.
   */
  subscribe(listener: (state: State, before: State, gesture?: Gesture) => void) {
    return watch(
      () => this.#last.value,
      ({ state, gesture }, before) => listener(state, before.state, gesture),
    );
  }
}

/**
 * Like an effect, but only `read` decides when it runs, and it does not run at first.
 * @returns a way to stop
 */
export function watch<T>(read: () => T, react: (value: T, before: T) => void) {
  let last = untracked(read);
  return effect(() => {
    const before = last;
    last = read();
    if (last !== before) untracked(() => react(last, before));
  });
}

/**
 * For a value that is often replaced by one that would look the same. What reads this runs again
 * only when `keyOf` gives something else, as JSON.
 */
export function distinct<T>(read: () => T, keyOf = (value: T): unknown => value) {
  const key = computed(() => JSON.stringify(keyOf(read())));
  return computed(() => {
    void key.value;
    return untracked(read);
  });
}
