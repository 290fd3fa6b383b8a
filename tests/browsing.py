"""A person at a browser: their own storage, their own screen, and what they can do with it."""

import random
from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 760}}
ASKED = ".play-area:has(.playable) .mine[aria-busy=false]"  # The action bar has a move to make.

expect.set_options(timeout=90_000)


class Person:
    def __init__(self, browser, url, *, phone=False, dark=False, motion=False):
        self.context = browser.new_context(
            base_url=url,
            color_scheme="dark" if dark else "light",
            reduced_motion="no-preference" if motion else "reduce",
            **(PHONE if phone else DESKTOP),
        )
        self.context.set_default_timeout(90_000)
        self.page, self.phone, self.faults = self.context.new_page(), phone, []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note)
        self.action_bar, self.prompt = (
            self.page.locator(".action-bar"),
            self.page.locator("#prompt"),
        )
        self._picker = random.Random(1)

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def sit(self, table, seat):
        """By the link for a second device."""
        self.page.goto(f"/t/{table.id}#seat={table.tokens[seat]}")
        expect(self.prompt).to_be_visible()
        return self

    def join(self, link, name):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(name)
        self.press("Take a seat")

    def button(self, name):
        either = self.page.get_by_role("button", name=name).or_(
            self.page.get_by_role("link", name=name)
        )
        return either.first

    def press(self, name):
        self.touch(self.button(name))

    def play(self, name):
        """Make the move on this button. A finger selects it, and then confirms it."""
        self.press(name)
        if self.phone:
            self.touch(self.action_bar.locator(".confirm"))

    def touch(self, thing):
        # Aim at a card's left edge, since its neighbour may lie over the rest.
        at = {"x": 7, "y": 20} if "slot" in (thing.get_attribute("class") or "") else None
        (thing.tap if self.phone else thing.click)(position=at)

    def wait_to_move(self):
        expect(self.page.locator(f"body:not(.ignoring-clicks) {ASKED}")).to_be_visible()

    def move(self):
        """Some move, made on the cards and spaces themselves wherever it can be."""
        self.wait_to_move()
        with self.page.expect_response("**/moves") as answer:
            sent = []
            self.page.on("request", note := lambda request: sent.append(request.url))
            for _ in range(50):
                self.touch(self._next_thing())
                self.page.evaluate("0")  # This gives Playwright time to report the request.
                if any(url.endswith("/moves") for url in sent):
                    break
            self.page.remove_listener("request", note)
        assert answer.value.ok, answer.value.text()

    def _next_thing(self):
        for selector, chance in [
            (".action-bar .primary.playable", 0.8),
            (".scene .playable:not(.chosen)", 0.8),
            (".play-area .playable:not(.chosen), .confirm.playable", 1),
        ]:
            things = self.page.locator(selector)
            if (count := things.count()) and self._picker.random() < chance:
                return things.nth(self._picker.randrange(count))
        raise AssertionError("there is nothing to press")

    def heard(self):
        """What a screen reader has been told."""
        return self.page.locator("#voice p").all_text_contents()

    def check_page(self):
        """axe-core finds nothing at all, and nothing hangs off the side of the screen."""
        self.page.evaluate(
            f"() => {{ if (!window.axe) {{ {AXE.read_text(encoding='utf-8')}\n }} }}"
        )
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [
            (v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in found
        ] == []
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width
