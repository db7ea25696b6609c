"""Cases of a test that `make test` leaves to `make test-all`."""

import pytest


def swept(*arguments):
    return pytest.param(*arguments, marks=pytest.mark.sweep)


def swept_but(cases, *usual):
    """For a test with one parameter."""
    assert set(usual) <= set(cases)
    return [case if case in usual else swept(case) for case in cases]
