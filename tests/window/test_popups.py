"""Lists of suggestions and tooltips, under the real pointer."""

from driver import WindowTest, main, wait_for, xdotool


class Popups(WindowTest):
    def count_surfaces(self):
        return len(xdotool("search", "--onlyvisible", "--maxdepth", 1, "--name", "").split())

    def test_a_click_chooses_a_suggestion(self):
        self.open_sample()
        self.edit_step("Write paid_orders")
        self.fill("Connection", "other")
        left, top, _, height = self.extents("Connection", "text")
        self.click("Show Suggestions*")
        self.click((left + 30, top + height + 20))
        self.assertEqual(self.text_of("Connection"), "shop")

    def test_a_tooltip_does_not_follow_into_a_dialog(self):
        """There it would be off the screen, and GDK would complain."""
        self.open_sample()
        self.edit_step("Write paid_orders")
        self.press("End")
        x, y = self.place("New Connection…")
        without_tooltip = self.count_surfaces()
        self.move((x + 1, y))
        self.move((x, y))
        wait_for(lambda: self.count_surfaces() > without_tooltip, "the tooltip")
        self.find("New Connection…").queryAction().doAction(0)
        self.wait_for_window("Connection")
        self.type("a")
        self.assertEqual((self.folder / "stderr").read_text(), "")


main()
