"""Process-wide settings for running small networks on one input at a time."""

import torch
from threadpoolctl import threadpool_limits


def tune_for_single_inputs() -> None:
    # On arrays this small, more threads only spin while they wait for one another, and oneDNN
    # spends longer preparing a convolution than torch's own code spends on all of it.
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
    # Batches would then fall to NNPACK, which is slower still, and less exact.
    torch.backends.nnpack.set_flags(False)  # type: ignore[no-untyped-call]
