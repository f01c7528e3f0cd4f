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

    def test_alt_down_opens_the_list_of_a_cell(self):
        self.open_sample()
        self.edit_step("Read orders")
        self.click("Fields", "table")
        # The list opens under the pointer.
        self.press("ctrl+Home", "Right", "alt+Down", "Down", "Return")
        self.find("Row 1, Type: *")

    def test_the_list_of_a_code_editor_goes_with_the_focus(self):
        self.open_sample()
        self.type("Table input\n\n")
        self.click("SQL", "text")
        without_list = self.count_surfaces()
        self.type("${")
        wait_for(lambda: self.count_surfaces() > without_list, "the variables")
        self.click("Step name", "text")
        wait_for(lambda: self.count_surfaces() == without_list, "the variables to go")

    def test_a_tooltip_does_not_follow_a_key_into_another_window(self):
        """There it would be off the screen, and GDK would complain."""
        self.open_sample()
        window = xdotool("getactivewindow").strip()
        x, y = self.place("Main Menu")
        self.press("F1")
        self.wait_for_window("Manual")
        xdotool("getactivewindow", "windowmove", 300, 300)
        self.settle()
        without_tooltip = self.count_surfaces()
        xdotool("mousemove", "--window", window, x, y, "mousemove_relative", 1, 1)
        wait_for(lambda: self.count_surfaces() > without_tooltip, "the tooltip")
        self.press("Down")
        self.assertEqual((self.folder / "stderr").read_text(), "")


main()
