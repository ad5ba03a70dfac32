"""Someone who uses a page by mouse alone, or by keyboard alone."""

import pytest

MOST_TABS = 120
AXE_RUN = """async () => (await axe.run({ iframes: false, preload: false, resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 150)).slice(0, 3)}`)"""


class Visitor:
    def __init__(self, page, by_keyboard):
        self.page, self.by_keyboard = page, by_keyboard

    def open(self, path, fragment=""):
        self.page.goto(path.as_uri() + fragment)

    def tab_to(self, locator):
        target = locator.element_handle()
        has_focus = "node => node.matches(':focus')"
        is_behind = "node => node.compareDocumentPosition(node.ownerDocument.activeElement) === 4"
        key = "Shift+Tab" if target.evaluate(is_behind) else "Tab"
        for _ in range(MOST_TABS):
            if target.evaluate(has_focus):
                return
            self.page.keyboard.press(key)
        pytest.fail(f"Tab never reached {locator}")

    def use(self, locator, key="Enter"):
        if self.by_keyboard:
            self.tab_to(locator)
            self.page.keyboard.press(key)
        else:
            locator.click()

    def select(self, locator, label):
        if not self.by_keyboard:
            locator.select_option(label=label)
            return
        self.tab_to(locator)
        self.page.keyboard.press("Home")
        for _ in range(locator.locator("option").all_inner_texts().index(label)):
            self.page.keyboard.press("ArrowDown")

    def audit(self):
        """Nothing spills sideways, and axe-core finds nothing serious. The hand makes no difference to either."""
        if self.by_keyboard:
            return
        axe = pytest.importorskip("axe_playwright_python.base", reason="the audit needs axe-playwright-python")
        for frame in self.page.frames:
            assert frame.evaluate("document.documentElement.scrollWidth <= innerWidth")
            frame.evaluate(axe.AXE_SCRIPT)
            assert frame.evaluate(AXE_RUN) == []
