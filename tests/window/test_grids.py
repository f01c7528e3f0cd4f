"""The tables of dialogs, under the real pointer and keys."""

from driver import WindowTest, main, step_of

NUMBERS = 14


class Grids(WindowTest):
    def open_new(self, kind):
        self.open_sample()
        self.type(f"{kind}\n")
        self.press("Return")

    def cell(self, table, x, row):
        """A row is as high as the text in which a cell is typed."""
        left, top, _, _ = self.extents(table, "table")
        height = self.extents("Row *", "text")[3]
        return left + x, top + height * (row + 1) + height // 2

    def saved(self, step, path):
        self.press("ctrl+Return")
        return [element.text for element in step_of(self.save(), step).findall(path)]

    def test_rows_are_picked_dragged_and_kept(self):
        self.open_new("Sort rows")
        first, third, fourth = (self.cell("Sort by", NUMBERS, row) for row in (0, 2, 3))
        self.click(first)
        self.type("a\tn\nb\nc\nd\n")
        self.click(first)
        self.drag(third, third, hold="ctrl")
        self.drag(third, (fourth[0], fourth[1] + 12))
        self.find("Row 3, *")
        self.press("ctrl+Up", "ctrl+Up", "space", "ctrl+k")
        self.assertEqual(self.saved("Sort rows", "fields/field/name"), ["b", "a", "c"])

    def test_browse_and_show_files(self):
        self.open_new("Get file names")
        self.click("Browse")
        self.press("o")
        self.choose_file("Add a Folder", self.folder)
        self.wait_for_window("load-orders")
        self.type("orders.csv")
        self.click("Show Files")
        self.find("1 match")
        self.press("Escape")
        self.wait_for_window("load-orders")
        self.assertEqual(self.saved("Get file names", "file/name"), ["${Internal.Entry.Current.Directory}"])


main()
