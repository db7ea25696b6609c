"""What is wrong with a watched run, the likeliest cause first."""

from convscope.watching.recorder import Recorder
from convscope.wording import _


def findings(recorder: Recorder) -> list[str]:
    if not recorder.evidence.squashed:
        return []
    function, loss = recorder.evidence.squashed
    return [
        _(
            "The scores go through %(function)s before %(loss)s, which expects raw scores, so "
            "the loss cannot fall far and learning stalls. Remove that %(function)s.",
            function=function,
            loss=loss,
        )
    ]
