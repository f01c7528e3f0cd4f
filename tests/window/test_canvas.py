"""Editing on the canvas, by pointer and by keys."""

import xml.etree.ElementTree as ElementTree

from driver import STEP, WindowTest, hops_of, main, place_of, step_of, wait_for, xdotool

FIRST_HOP = "Hop from Read orders to Paid?"


class Canvas(WindowTest):
    def setUp(self):
        super().setUp()
        self.original = self.file.read_bytes()
        self.open_sample()

    def test_moving_snaps_and_changes_two_lines(self):
        self.drag(self.step("Read orders"), self.near("Read orders", 35, 99))
        self.assertEqual(place_of(self.save(), "Read orders"), (128, 256))
        pairs = zip(self.original.splitlines(), self.file.read_bytes().splitlines(), strict=True)
        self.assertEqual(sum(old != new for old, new in pairs), 2)
        self.press("ctrl+z")
        self.save()
        self.assertEqual(self.file.read_bytes(), self.original)

    def test_band_align_and_layout(self):
        self.drag(self.near("Paid?", 100, 130), self.near("Write paid_orders", 60, -40))
        self.press("ctrl+Up")
        self.assertEqual(place_of(self.save(), "Cancelled"), (432, 112))
        self.press("ctrl+shift+l")
        root = self.save()
        xs = [place_of(root, name)[0] for name in ("Read orders", "Paid?", "Cancelled")]
        self.assertEqual(xs, sorted(set(xs)))
        self.assertNotEqual(place_of(root, "Cancelled"), place_of(root, "Write paid_orders"))
        self.press("ctrl+z", "ctrl+z")
        self.save()
        self.assertEqual(self.file.read_bytes(), self.original)

    def test_zoom_keeps_the_pointer_and_pan_moves(self):
        fixed, other = self.step("Paid?"), self.step("Read orders")
        self.move(fixed)
        xdotool("keydown", "ctrl", "click", 5, "click", 5, "click", 5, "keyup", "ctrl")
        wait_for(lambda: self.step("Read orders")[0] > other[0] + 15, "the zoom")
        self.assertAlmostEqual(self.step("Paid?")[0], fixed[0], delta=2)
        self.drag((900, 400), (1000, 400), button=2)
        wait_for(lambda: self.step("Paid?")[0] > fixed[0] + 90, "the pan")
        self.assertAlmostEqual(self.step("Paid?")[0], fixed[0] + 100, delta=4)

    def test_drop_on_a_hop_and_detach(self):
        self.press("ctrl+k")
        self.type("排序记录")
        self.drag(self.place("Sort rows", "list item"), self.step(FIRST_HOP))
        self.step("Hop from Sort rows to Paid?")
        self.assertIn(("Read orders", "Sort rows"), hops_of(self.save()))
        self.click(self.step("Sort rows"))
        self.press("ctrl+shift+j", "Delete")
        root = self.save()
        self.assertIn(("Read orders", "Paid?"), hops_of(root))
        self.assertEqual(len(root.findall("step")), 4)

    def test_hop_into_space_searches_and_asks(self):
        self.drag(self.step("Read orders"), self.near("Read orders", 120, 130), hold="shift")
        self.type("Sequence\n")
        self.find("Rejected rows")
        self.press("Return")
        self.find("Copy each row to both")
        self.press("Down", "Return")
        root = self.save()
        self.assertIn(("Read orders", "Add sequence"), hops_of(root))
        self.assertEqual(step_of(root, "Read orders").findtext("distribute"), "N")

    def test_cycle_is_refused(self):
        self.drag(self.step("Cancelled"), self.step("Read orders"), hold="shift")
        self.wait_for_message("→ Paid? →")
        self.assertEqual(len(hops_of(self.save())), 3)

    def test_hops_by_keyboard(self):
        self.press("Right", "space", "Return")
        self.step(FIRST_HOP + ", disabled")
        self.assertEqual(self.save().findtext("order/hop/enabled"), "N")
        self.press("Menu", "f")
        self.step("Hop from Paid? to Read orders*")
        self.press("Escape", "Right", "Right", "space", "Delete")
        self.assertEqual(len(hops_of(self.save())), 2)

    def test_copy_between_tabs(self):
        self.press("ctrl+a", "ctrl+c")
        self.assertEqual(ElementTree.fromstring(self.clipboard()).tag, "transformation-steps")
        self.press("ctrl+n")
        self.wait_for_window("Transformation")
        self.press("ctrl+v", "ctrl+d", "ctrl+9")
        self.find("Hop from Read orders 2 to Paid? 2", STEP)

    def test_note_copies_and_error_handling(self):
        self.click((900, 400), button=3)
        self.press("n")
        self.wait_for_window("Note")
        self.type("每天 <run>")
        self.click("Bold", "check box")
        self.press("ctrl+Return")
        self.wait_for_window("load-orders")
        self.click(self.step("Cancelled"), button=3)
        self.press("i")
        self.wait_for_window("Copies")
        self.type("3\n")
        self.wait_for_window("load-orders")
        self.click(self.step("Read orders"), button=3)
        self.press("r")
        self.wait_for_window("Error Handling")
        self.type("Paid?")
        self.fill("Field for the descriptions", "why\n")
        self.wait_for_window("load-orders")
        root = self.save()
        note = root.findall("notepads/notepad")[-1]
        self.assertEqual((note.findtext("note"), note.findtext("fontbold")), ("每天 <run>", "Y"))
        self.assertEqual(step_of(root, "Cancelled").findtext("copies"), "3")
        self.assertEqual(root.findtext("step_error_handling/error/descriptions_valuename"), "why")

    def test_upper_half_of_a_tab_under_the_canvas_takes_a_click(self):
        x, y = self.place("Metrics", "label")
        self.click((x, y - 3))
        self.place("Recent runs", "combo box")

    def test_export(self):
        for name, start in (("drawing.svg", b"<?xml"), ("drawing.png", b"\x89PNG")):
            self.press("ctrl+e")
            self.choose_file("Export", self.folder / name)
            wait_for(lambda: (self.folder / name).read_bytes().startswith(start), name)
            self.wait_for_window("load-orders")


main()
