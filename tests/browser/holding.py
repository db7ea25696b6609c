"""Keeps a page's requests from the server until the test lets them go."""


def hold(page, pattern, times=None):
    held = []
    page.route(pattern, lambda route: held.append(route), times=times)
    return held


def wait_for(page, held, count):
    for _ in range(500):
        if len(held) >= count:
            break
        page.wait_for_timeout(20)
    assert len(held) == count
