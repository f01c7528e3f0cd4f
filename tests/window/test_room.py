"""Editing a step across the whole page, and what the window remembers."""

from driver import STEP, WindowTest, main, place_of, step_of


class Room(WindowTest):
    def test_fields_come_from_the_input(self):
        self.file = self.folder / "clean-and-pivot.ktr"
        self.start(self.file)
        self.edit_step("Sort")
        left, top, _, _ = self.extents("Rows going in", "table")
        x, y, _, height = self.extents("Sort by", "table")
        self.drag((left + 55, top + 12), (x + 80, y + height - 10))
        self.click("List the Input Fields")
        self.drag(self.place("quarter", "label"), (x + 80, y + height - 10))
        self.click((x + 80, y + 40))
        self.press("ctrl+End", "Home", "ctrl+i", "End", "Return")
        names = [name.text for name in step_of(self.save(), "Sort").findall("fields/field/name")]
        self.assertEqual(names[-3:], ["city", "quarter", "sales"])
        self.fill("Step name", "Order")
        self.assertEqual(len(step_of(self.save(), "Order").findall("fields/field")), len(names))

        self.press("alt+Page_Up", "alt+Page_Up", "alt+Page_Up")
        self.find("13 rows · 3 fields · 2 changed")

    def test_a_fork_opens_a_menu(self):
        self.open_sample()
        self.edit_step("Paid?")
        self.click("Next Step")
        self.press("Down", "Return")
        self.assertEqual(self.text_of("Step name"), "Cancelled")
        self.fill("Step name", "Dropped")
        self.press("Escape", "ctrl+z")
        self.assertEqual(self.text_of("Step name"), "Dropped")
        self.click("OK")
        self.find("Dropped", STEP)

    def test_the_canvas_is_alive_where_the_panel_began(self):
        self.open_sample()
        self.edit_step("Paid?")
        edge, _, _, _ = self.extents("Previous Step", None)
        self.press("Escape")
        spot = (edge - 7, 300)
        self.drag(self.step("Paid?"), spot)
        before = place_of(self.save(), "Paid?")
        self.drag(spot, (spot[0], 380))
        self.assertGreater(place_of(self.save(), "Paid?")[1], before[1])

    def test_files_and_sizes_come_back(self):
        other = self.folder / "clean-and-pivot.ktr"
        gone = self.folder / "full-reload.ktr"
        self.start(gone, other, self.file, GSETTINGS_BACKEND="keyfile")
        self.find("clean-and-pivot.ktr", "label")
        self.find("full-reload.ktr", "label")
        self.click("load-orders.ktr", "label")
        self.edit_step("Paid?")
        edge, top, _, _ = self.extents("Previous Step", None)
        self.drag((edge - 5, top + 200), (edge - 55, top + 200))
        self.assertEqual(self.extents("Previous Step", None)[0], edge - 50)
        self.press("ctrl+q")
        self.process.wait()

        gone.unlink()
        self.start(GSETTINGS_BACKEND="keyfile")
        self.find("clean-and-pivot.ktr", "label")
        self.wait_for_window("load-orders.ktr")
        self.edit_step("Paid?")
        self.assertEqual(self.extents("Previous Step", None)[0], edge - 50)


main()
