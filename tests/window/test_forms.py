"""What a form does with real keys and a real pointer: undo, completion, lists from a server and Browse."""

import sqlite3
from contextlib import closing

from driver import WindowTest, main, step_of, wait_for

DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<transformation><info><name>shop</name></info>
<connection><name>shop</name><type>SQLITE</type><database>{folder}/shop.db</database></connection>
<connection><name>lost</name><type>SQLITE</type><database>{folder}/missing/shop.db</database></connection>
<order/>
<step><name>Read</name><type>TableInput</type><connection>shop</connection><sql>SELECT 1</sql>
<GUI><xloc>60</xloc><yloc>60</yloc><draw>Y</draw></GUI></step>
<step><name>Write</name><type>TableOutput</type><connection>shop</connection>
<GUI><xloc>60</xloc><yloc>180</yloc><draw>Y</draw></GUI></step>
<step><name>Book</name><type>TypeExitExcelWriterStep</type><file><name>file</name><extention>xlsx</extention></file>
<GUI><xloc>60</xloc><yloc>300</yloc><draw>Y</draw></GUI></step>
</transformation>"""


class Forms(WindowTest):
    def open_step(self, name):
        with closing(sqlite3.connect(self.folder / "shop.db")) as database:
            database.executescript('CREATE TABLE orders (id, "unit price"); CREATE VIEW large AS SELECT id FROM orders')
        self.file.write_text(DOCUMENT.format(folder=self.folder))
        self.start(self.file)
        self.edit_step(name)

    def test_get_sql_and_undo(self):
        self.open_step("Read")
        self.click("Get SQL")
        self.find("large")
        self.screenshot("get-sql")
        self.type("ord\n")
        select = 'SELECT\n  id,\n  "unit price"\nFROM orders'
        wait_for(lambda: self.text_of("SQL") == select, "the query")
        self.type(" WHERE ${java.io.t")
        self.find("tmpdir", "label")
        # It closes the list, and not the dialog.
        self.press("Escape", "alt+slash")
        self.find("tmpdir", "label")
        self.press("Down", "Return")
        self.assertEqual(self.text_of("SQL"), select + " WHERE ${java.io.tmpdir}")
        for expected in (" WHERE ${java.io.t", " WHERE ", " ", ""):
            self.press("ctrl+z")
            self.assertEqual(self.text_of("SQL"), select + expected)
        self.press("ctrl+z", "ctrl+z")
        self.assertEqual(self.text_of("SQL"), "SELECT 1")
        self.press("ctrl+shift+z")
        self.assertEqual(self.text_of("SQL"), select)

    def test_the_first_click_lists_tables(self):
        self.open_step("Write")
        x, y, width, height = self.extents("Table", "text")
        self.click((x + width + 15, y + height // 2))
        self.find("orders", "label")
        self.press("Down", "Return")
        self.assertEqual(self.text_of("Table"), "orders")
        self.fill("Connection", "lost")
        self.press("Escape")
        self.click((x + width + 15, y + height // 2))
        wait_for(lambda: any("unable to open" in name for _, name in self.widgets()), "the error")
        self.screenshot("listing-error")

    def test_variables_and_browse(self):
        self.open_step("Book")
        self.fill("File name", "a/b")
        self.press("Left")
        self.type("${java.io.t")
        self.find("java.io.tmpdir", "label")
        # This Enter ends what the input method composes, and chooses nothing.
        self.press("ctrl+shift+u", "6", "d", "Return")
        self.assertEqual(self.text_of("File name"), "a/${java.io.tmb")
        self.press("Return")
        self.assertEqual(self.text_of("File name"), "a/${java.io.tmpdir}b")
        self.press("ctrl+a", "Delete", "alt+slash")
        self.find("java.io.tmpdir", "label")
        self.press("Escape")
        self.click("Browse…")
        self.choose_file("File name", self.folder / "report.xlsx")
        self.wait_for_window("load-orders")
        name = step_of(self.save(), "Book").findtext("file/name")
        self.assertEqual(name, "${Internal.Entry.Current.Directory}/report")


main()
