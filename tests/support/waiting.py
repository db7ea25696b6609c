"""Waiting for a page, and keeping its requests from the server until a test lets them go."""

SETTLED = """() => new Promise((resolve, reject) => {
  AbortSignal.timeout(90_000).onabort = () => reject(new Error("The page never settled"));
  // After a link is followed, the server's own text is there before the page's script has run.
  const wait = () => (self.settled ? settled().then(resolve) : requestAnimationFrame(wait));
  wait();
})"""


def settle(page):
    page.evaluate(SETTLED)


def frames(page):
    """For a page that cannot settle, since a request is held: until it has done what it can."""
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")


def hold(page, pattern, times=None):
    held = []
    page.route(pattern, lambda route: held.append(route), times=times)
    return held


def wait_for(page, held, count):
    for _ in range(500):
        if len(held) >= count:
            break
        frames(page)
    assert len(held) == count
