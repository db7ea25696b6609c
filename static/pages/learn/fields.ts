/** The Learn page's state, in a link. */

import { choiceField, PRESENTING, type Table } from "../../state/fields.ts";

export interface State {
  /** The one that is shown alone in Present; by default, the first. */
  figure: string | null;
  /** The one that the history's figures show, unless it is the usual one. */
  network: string | null;
  presenting: boolean;
}

export const FIRST_STATE: State = { figure: null, network: null, presenting: false };

/** In a link, this stands for a lesson's last figure. */
export const LAST = "last";

/** Of the lesson that has these figures and networks. */
export const tableOf = (figures: string[], networks: string[]): Table<State> => ({
  figure: choiceField("figure", [...figures, LAST], null),
  network: choiceField("network", networks, null),
  presenting: PRESENTING,
});
