/** The architecture calculator: a stack of layers, and what each one makes and costs. */

import { make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { StackEditor } from "../../../components/stack-editor.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import { architectureOf } from "../../../engine/stack/costs.ts";
import { COUNT, checkStack, SIDE, type Stack } from "../../../engine/stack/layers.ts";
import { stackInPyTorch } from "../../../engine/stack/pytorch.ts";
import { EXAMPLES } from "../examples/architecture.ts";
import type { Context, Tab, View } from "../types.ts";

export const architecture: Tab<Stack> = {
  title: _("Architecture"),
  about: _("Stack layers, and read what each one makes and what it costs."),
  examples: EXAMPLES,
  check: checkStack,
  open,
};

function open(context: Context<Stack>): View<Stack> {
  const controls = new Controls(context);
  const editor = new StackEditor(context);
  return {
    isWide: true,
    settings: [
      controls.stepper(
        _("Input"),
        {
          get: ({ input }) => input.slice(1),
          set: (size, { input }) => ({ input: [input[0], ...pairOf(size)] }),
        },
        SIDE,
      ),
      controls.stepper(
        _("Channels"),
        { get: ({ input }) => input[0], set: (n, { input }) => ({ input: input.with(0, n) }) },
        COUNT,
      ),
      editor.adding,
    ],
    scene: [...editor.elements, editor.parameters],
    foot: [
      make(
        "p",
        "note",
        _(
          "“Weights if dense” is what a dense layer with the same input and output would take. A bar is a layer’s share of the total. A receptive field is counted in the input’s pixels, padding included.",
        ),
      ),
    ],
    show(stack) {
      controls.show(stack);
      editor.show(stack);
    },
    solve: async (stack) => ({
      planes: [],
      show: () => editor.showCosts(stack),
      async code() {
        const shapes = architectureOf(stack.input, stack.layers).layers.map(({ shape }) => shape);
        return { pytorch: stackInPyTorch(stack, shapes) };
      },
    }),
  };
}
