"""Going from page to page, and from link to link."""

from tests.support.waiting import settle


def press(page, selector):
    """Opens the masthead's menu first, if the control is in one."""
    control = page.locator(selector).first
    menu = control.evaluate("(one) => !one.checkVisibility() && one.closest('[popover]')?.id")
    if menu:
        page.locator(f"[popovertarget={menu}]:visible").click()
    control.click()


def follow(page, selector):
    with page.expect_event("load"):
        press(page, selector)


def switch_to(page, model):
    with page.expect_event("load"):
        page.select_option("#model", model)


def visit(page, url):
    """Loads the page anew, even if only the fragment differs."""
    page.goto("about:blank")
    page.goto(url)
    settle(page)


def paste(page, fragment):
    """Follows a link to this page, as when one is pasted over its address."""
    page.evaluate("(hash) => { location.hash = hash }", fragment)
    settle(page)


def withhold_weights(page):
    """The page then asks the server for everything."""
    page.route("**/data/**", lambda route: route.abort())


def open_tools(page):
    """Those of the pad that wait behind its last button."""
    if page.locator("#more").get_attribute("aria-expanded") == "false":
        page.locator("#more").click()


def share_more(page):
    """Opens Share, and the files, code and frame that are folded away in it."""
    page.click("#share")
    page.click("#share-more > summary")
