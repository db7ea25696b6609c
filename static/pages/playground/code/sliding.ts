/** Convolution and pooling as Python functions, with the page's settings in them. */

import { keywords, size } from "../../../common/python.ts";
import type { Geometry } from "../../../engine/api.d.ts";
import { shapeOf } from "../../../engine/playground/nested.ts";
import { array, definition, type Library, windows } from "./python.ts";

type Layer = { kernel: any[]; bias?: number[]; flip?: boolean; relu?: boolean; groups?: number };
type Pool = { axes: number; countPadding?: boolean; isGlobal?: boolean };

/**
 * Defines `kernel` and `convolve(x)`. An h×w kernel is applied to each channel of `x` alone.
 * @param axes those of `x`
 */
export function convolution(
  library: Library,
  { kernel, bias = [0], flip, relu, groups = 1 }: Layer,
  geometry: Geometry,
  axes: number,
) {
  const { before, after, stride, dilation } = geometry;
  const hasFilters = shapeOf(kernel).length === 4;
  const hasBias = bias.some(Boolean);
  const isEven = String(before) === String(after);
  const options = keywords({
    bias: hasBias && "bias",
    stride: size(stride) !== "1" && size(stride),
    padding: isEven && size(before) !== "0" && size(before),
    dilation: size(dilation) !== "1" && size(dilation),
    groups: groups > 1 && String(groups),
  });
  const sums = hasFilters ? "cyxij,fcij->fyx" : "...ij,ij->...";
  const added = hasFilters ? " + bias[:, None, None]" : " + bias";
  const whole = `np.einsum("${sums}", windows, kernel)`;
  const grouped = `np.concatenate([np.einsum("${sums}", *pair) for pair in pairs])`;
  const steps = {
    numpy: [
      ...windows(geometry, axes),
      groups > 1 && `pairs = zip(np.split(windows, ${groups}), np.split(kernel, ${groups}))`,
      `y = ${groups > 1 ? grouped : whole}${hasBias ? added : ""}`,
      relu ? "return np.maximum(y, 0)" : "return y",
    ],
    pytorch: [
      !isEven && `x = F.pad(x, (${[before[1], after[1], before[0], after[0]].join(", ")}))`,
      hasFilters
        ? `y = F.conv2d(x, kernel${options})`
        : `y = F.conv2d(x.unsqueeze(-3), kernel[None, None]${options}).squeeze(-3)`,
      relu ? "return F.relu(y)" : "return y",
    ],
  };
  return [
    array(library, "kernel", kernel),
    !!flip &&
      (library === "numpy" ? "kernel = np.flip(kernel, (-2, -1))" : "kernel = kernel.flip(-2, -1)"),
    hasBias && array(library, "bias", bias),
    ...definition("convolve(x)", steps[library]),
  ];
}

/** Defines `max_pool(x)` or `average_pool(x)`. */
export function pooling(
  library: Library,
  mode: "max" | "average",
  geometry: Geometry,
  { axes, countPadding = true, isGlobal }: Pool,
) {
  const isPadded = geometry.after.some(Boolean);
  const skipsPadding = isPadded && mode === "average" && !countPadding;
  const options = keywords({
    stride: String(geometry.stride) !== String(geometry.size) && size(geometry.stride),
    padding: isPadded && size(geometry.before),
    count_include_pad: skipsPadding && "False",
  });
  const reduce = mode === "max" ? "max" : skipsPadding ? "nanmean" : "mean";
  const fill = { max: "-np.inf", nanmean: "np.nan", mean: "" }[reduce];
  const call = `F.${mode === "max" ? "max" : "avg"}_pool2d`;
  const window = isGlobal ? "x.shape[-2:]" : size(geometry.size) + options;
  const steps = {
    numpy: isGlobal
      ? [`return np.${reduce}(x, axis=(-2, -1), keepdims=True)`]
      : [...windows(geometry, axes, fill), `return np.${reduce}(windows, axis=(-2, -1))`],
    pytorch: [`return ${call}(x[None], ${window})[0]`],
  };
  return definition(`${mode}_pool(x)`, steps[library]);
}
