"""An SQL tab: what it shows, exports and executes, against PostgreSQL."""

import json

from driver import WindowTest, main, step_of, wait_for
from shop import DOCUMENT, SHOP, psql

COUNT = "SELECT count(*) FROM shop.orders"


class Sql(WindowTest):
    def open_tab(self):
        psql(SHOP)
        self.file.write_text(DOCUMENT)
        self.start(self.file)
        self.find("Canvas")
        self.press("ctrl+shift+b")
        self.click("Menu for shop")
        self.press("q")

    def write(self, sql, *keys):
        self.set_clipboard(sql)
        self.click("SQL", "text")
        self.press("ctrl+a", "ctrl+v", *keys)

    def export(self, key, name):
        self.click("Export")
        self.press(key)
        self.choose_file("Export Rows", self.folder / name)
        self.wait_for_window("SQL, on shop")

    def execute(self, sql):
        self.write(sql, "ctrl+shift+Return")
        self.find("SQL to execute")
        self.press("alt+e")
        self.wait_until_gone("SQL to execute")

    def test_values_and_export(self):
        self.open_tab()
        self.write(
            """SELECT 1e-12::float8 a, time '10:00' b, 'NaN'::numeric c, '\\xff'::bytea d, id,
            '{"k":[1.10]}'::json e FROM ${FROM} ORDER BY id""",
            "ctrl+Return",
        )
        self.find("FROM", "text")
        self.type("shop.orders\n")
        self.find("Row 1, a: 1e-12")
        self.click("Rows of the query", "table")
        self.press("ctrl+Home", "shift+Right", "shift+Right", "shift+Right", "ctrl+shift+c")
        self.assertEqual(self.clipboard(), "a\tb\tc\td\n1e-12\t10:00:00\tNaN\t\\xff")
        self.press("End", "Return")
        self.assertEqual(self.text_of("Value of the cell"), '{\n  "k": [\n    1.10\n  ]\n}')

        self.export("j", "rows.json")
        self.find("Exported to “rows.json”. Rows: 5000 · The whole result")
        rows = json.loads((self.folder / "rows.json").read_text())
        self.assertEqual([row["id"] for row in rows], list(range(1, 5001)))
        self.assertEqual(list(rows[-1].values())[:4], [1e-12, "10:00:00", "NaN", "\\xff"])
        self.click("Rows of the query", "table")
        self.press("ctrl+f")
        self.type("4999")
        wait_for(lambda: any("only these rows are sorted" in name for _, name in self.widgets()), "the note")
        self.screenshot("sql-values")
        self.click("Fetch All")
        self.find("1 of 5000 rows*")

        self.write("SELECT n, pg_sleep(n / 9000 * 600) FROM generate_series(1, 9000) n", "ctrl+Return")
        self.find("Fetch All")
        self.export("j", "many.json")
        self.click("Cancel Export")
        self.find("The export was cancelled*")
        self.assertFalse((self.folder / "many.json").exists())

    def test_execute_and_transaction(self):
        self.open_tab()
        self.write("DELETE FROM shop.orders WHERE id < 3;\nDELETE FROM shop.orders WHERE id = 3")
        self.click("Execute…")
        self.assertEqual(self.text_of("SQL to execute"), "DELETE FROM shop.orders WHERE id = 3")
        self.screenshot("sql-question")
        self.press("alt+e")
        self.find("Done. Rows changed: 1")
        self.assertEqual(psql(COUNT), "4999\n")

        self.click("Transaction")
        self.click("Execute All…")
        self.assertIn("id < 3;\nDELETE", self.text_of("SQL to execute"))
        self.press("alt+e")
        self.find("Done, but not committed. Rows changed: 2")
        self.screenshot("sql-transaction")
        self.write(COUNT, "ctrl+Return")
        self.find("Row 1, count: 4997")
        self.assertEqual(psql(COUNT), "4999\n")
        self.click("Roll Back")
        self.find("The transaction was rolled back")

        self.execute("DELETE FROM shop.orders")
        self.find("Done, but not committed. Rows changed: 4999")
        self.write("SELECT pg_sleep(600)", "ctrl+Return")
        self.click("Cancel Query")
        self.click("Stop", "push button")
        self.click("Close", "push button")
        self.find("The query was cancelled")

        self.execute("DELETE FROM shop.orders WHERE id = 4")
        self.find("Done, but not committed. Rows changed: 1")
        self.press("ctrl+w")
        self.wait_for_window("Commit the Transaction?")
        self.press("alt+m")
        self.click("Discard")
        self.find("Canvas")
        self.assertEqual(psql(COUNT), "4998\n")

    def test_search_the_explorer_and_double_click(self):
        psql(SHOP + "; CREATE FUNCTION shop.total() RETURNS int RETURN 1")
        self.file.write_text(DOCUMENT)
        self.start(self.file)
        self.find("Canvas")
        self.press("ctrl+shift+b")
        self.type("orde\n")
        self.click("orders", "list item", times=2)
        self.find("Row 1, id: 1")
        self.press("ctrl+shift+b", "ctrl+a", "BackSpace")
        self.click("Routines", "list item")
        self.find("total", "list item")
        names = [name for _, name in self.widgets(with_palette=True)]
        self.assertLess(names.index("total"), names.index("information_schema"))

    def test_replace_save_and_make_a_step(self):
        self.open_tab()
        self.write("SELECT id FROM ${TABLE} WHERE id = 7", "ctrl+Return", "ctrl+h")
        self.type("id")
        self.find("2 matches")
        self.fill("Replace with", "city")
        self.click("Replace All")
        self.screenshot("sql-find")
        self.press("Escape", "ctrl+s")
        self.choose_file("Save SQL", self.folder / "a.sql")
        self.wait_for_window("on shop")
        replaced = "SELECT city FROM ${TABLE} WHERE city = 7"
        self.assertEqual(wait_for((self.folder / "a.sql").read_text, "the file"), replaced)

        (self.folder / "b.sql").write_text("SELECT 1;")
        self.press("ctrl+w")
        self.click("Menu for shop")
        self.press("q")
        self.click("SQL Menu")
        self.screenshot("sql-menu")
        self.press("o")
        self.choose_file("Open SQL", self.folder / "b.sql")
        wait_for(lambda: self.text_of("SQL") == "SELECT 1;", "the file")
        self.wait_for_window("b.sql, on shop")
        self.click("SQL Menu")
        self.press("Up", "Return")
        self.assertEqual(self.text_of("SQL"), "SELECT 1;\nSELECT id FROM ${TABLE} WHERE id = 7")
        self.click("SQL Menu")
        self.press("i")
        self.edit_step("Read shop")
        self.click("SQL", "text")
        self.press("ctrl+Return")
        self.find("Row 1, id: 7")
        self.screenshot("sql-step")
        self.click("OK")
        self.assertEqual(step_of(self.save(), "Read shop").findtext("variables_active"), "Y")


main()
