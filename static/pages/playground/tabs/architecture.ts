/** The architecture calculator: a stack of layers, and what each one makes and costs. */

import { _ } from "../../../common/text.ts";
import { note } from "../../../components/notice.ts";
import { parameterCount, StackEditor } from "../../../components/stack-editor.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import { architectureOf } from "../../../engine/stack/costs.ts";
import { COUNT, checkStack, SIDE, type Stack } from "../../../engine/stack/layers.ts";
import { stackInPyTorch } from "../../../engine/stack/pytorch.ts";
import { EXAMPLES } from "../examples/architecture.ts";
import type { Context, Tab } from "../types.ts";

export const architecture: Tab<Stack> = {
  title: _("Architecture"),
  headline: [_("Stack layers."), _("See what each one costs.")],
  examples: EXAMPLES,
  check: checkStack,
  isWide: true,
  solve: (stack) => ({
    planes: [],
    code() {
      const shapes = architectureOf(stack.input, stack.layers).layers.map(({ shape }) => shape);
      return { pytorch: stackInPyTorch(stack, shapes) };
    },
  }),
  settings: ({ input }, context) => [
    context.controls.stepper(
      _("Input"),
      { get: () => input.slice(1), set: (size) => ({ input: [input[0], ...pairOf(size)] }) },
      SIDE,
    ),
    context.controls.stepper(
      _("Channels"),
      { get: () => input[0], set: (n) => ({ input: input.with(0, n) }) },
      COUNT,
    ),
    editorIn(context).adding(),
  ],
  scene: (stack, context) => [editorIn(context).view(), parameterCount(stack)],
  foot: () =>
    note(
      _(
        "“Weights if dense” is what a dense layer with the same input and output would take. A bar is a layer’s share of the total. A receptive field is counted in the input’s pixels, padding included.",
      ),
    ),
};

const editorIn = (context: Context<Stack>) =>
  context.keep("stack", () => {
    const editor = new StackEditor(context, (words) => context.tell(words));
    context.addInput(editor.fields);
    return editor;
  });
