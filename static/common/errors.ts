/** The ways in which a request can fail, and a sentence for each. */

import { _ } from "./text.ts";

/** The request was understood, and the answer is no. The message is a sentence for the user. */
export class Refusal extends Error {
  /** The index of the layer at fault. */
  layer: number | undefined;
}

/** This is an export, which cannot do that. The message names the command that can. */
export class NeedsServer extends Refusal {}

/** A file that the page needs in order to do the work itself is missing, damaged or stale. */
export class NotLoaded extends Refusal {
  message = _("The network’s data did not load, or is out of date. Reload the page.");
}

/** The browser cannot run the page's kernels. */
export class NeedsSimd extends Refusal {
  message = _(
    "This needs WebAssembly with SIMD, which this browser lacks or has switched off. Use another browser, or allow this site in a strict mode such as Lockdown Mode. Your saved work is kept.",
  );
}

/** The server did not answer, or cannot just now: the same request may work later. */
export class Unreachable extends Error {
  constructor(words = _("The server is not answering.")) {
    super(words);
  }
}

/** The server, or a proxy, has turned the request away for now. It costs little to ask again. */
export class Busy extends Unreachable {}

export function reasonFor(error: unknown) {
  if (error instanceof Refusal || error instanceof Unreachable) return error.message;
  reportError(error);
  return _("Something went wrong in this page; reloading it may help.");
}
