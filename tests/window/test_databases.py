"""Exploring, previewing SQL and creating a table, against PostgreSQL."""

from driver import WindowTest, main, step_of, wait_for
from shop import DOCUMENT, PORT, SHOP, psql


class Databases(WindowTest):
    def explore(self):
        psql(SHOP)
        self.file.write_text(DOCUMENT)
        self.start(self.file)
        self.find("Canvas")
        self.press("ctrl+shift+b")
        self.find("shop", "list item")

    def choose(self, subject, key):
        self.click(f"Menu for {subject}")
        self.press(key)

    def write(self, sql):
        self.set_clipboard(sql)
        self.click("SQL", "text")
        self.press("ctrl+a", "ctrl+v", "ctrl+Return")

    def test_explore_and_preview_a_table(self):
        self.explore()
        self.click("shop", "list item")
        self.find("public", "list item")
        self.press("ctrl+shift+b")
        self.type("orde")
        self.click("orders", "list item")
        self.find("city, character varying(20)")
        self.find("orders_pkey, PRIMARY KEY (id)")
        self.choose("orders", "p")
        self.find("2048 rows · scroll for more")
        self.click("Rows of the query", "table")
        self.press("ctrl+Home", "End")
        self.find("Row 1, note: ␣a␣")
        self.press("Down", "Down")
        self.find("Row 3, note: <null>")
        self.press("ctrl+End")
        self.find("4096 rows*")
        self.press("ctrl+End")
        self.find("5000 rows*")
        self.press("ctrl+f")
        self.type("499")
        self.find("15 of 5000 rows*")
        self.click("Rows of the query", "table")
        self.press("ctrl+Home")
        for first in (499, 4999):
            self.press("Menu")
            self.find("Sort by This Column")
            self.press("s")
            self.wait_until_gone("Sort by This Column")
            self.find(f"Row 1, id: {first}")
        self.click("Export")
        self.press("s")
        self.choose_file("Export Rows", self.folder / "rows.csv")
        lines = wait_for(lambda: (self.folder / "rows.csv").read_text("utf-8-sig"), "the export")
        self.assertEqual(
            lines.splitlines()[:5],
            ["id,city,note", "4999,城市1,", '4998,城市0,""', "4997,城市6, a ", "4996,城市5,'=1+1"],
        )
        self.wait_for_window("orders, on shop")
        self.press("ctrl+w")
        self.choose("orders", "d")
        wait_for(lambda: "CREATE TABLE shop.orders" in self.text_of("SQL"), "the definition")

    def test_write_explain_and_cancel(self):
        self.explore()
        self.choose("shop", "q")
        self.find("SQL", "text")
        self.type("SELECT * FROM ord")
        self.press("ctrl+space")
        self.find("orders", "label")
        self.press("Down", "Return")
        self.type(" o WHERE o.cit")
        self.find("city", "label")
        self.press("Down", "Return")
        self.assertEqual(self.text_of("SQL"), "SELECT * FROM shop.orders o WHERE o.city")
        self.write("SELECT 1;\nSELECT city FROM ${TABLE} WHERE id = ?")
        self.find("Value 1")
        self.type("8\n")
        self.find("Row 1, city: 城市1")
        self.click("Explain")
        wait_for(lambda: "Index Scan" in self.text_of("Plan"), "the plan")
        self.click("Show With Variables Resolved")
        self.assertIn("FROM shop.orders", self.text_of("SQL with variables resolved"))
        self.click("Show With Variables Resolved")
        self.write("SELECT '城' FROM ${TABLE} WHERE nope")
        self.find('column "nope" does not exist*')
        self.type("^")
        self.assertEqual(self.text_of("SQL"), "SELECT '城' FROM ${TABLE} WHERE ^nope")

        sleepers = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        self.write("SELECT pg_sleep(60)")
        wait_for(lambda: psql(sleepers) == "1\n", "the query to start")
        self.click("Cancel Query")
        self.find("The query was cancelled")
        wait_for(lambda: psql(sleepers) == "0\n", "the server to stop")

    def test_drag_tables_create_the_target_and_share(self):
        self.explore()
        self.click("shop", "list item")
        self.press("ctrl+shift+b")
        self.type("orde")
        self.drag(self.place("orders", "list item"), (420, 200))
        self.press("i")
        self.edit_step("Read orders")
        self.click("SQL", "text")
        self.press("ctrl+Return")
        self.find("Row 1, id: 1")
        self.click("OK")
        self.choose("orders", "o")
        self.edit_step("Write orders")
        self.fill("Table", "副本")
        self.click("SQL…")
        wait_for(lambda: "city VARCHAR(20)" in self.text_of("Write orders, on shop"), "the SQL")
        self.press("ctrl+Return")
        wait_for(lambda: psql("SELECT to_regclass('shop.副本')").strip(), "the table")
        self.wait_for_window("load-orders")
        self.click("OK")
        self.press("F9")
        self.wait_for_message("The run succeeded")
        self.assertEqual(psql("SELECT count(*) FROM shop.副本"), "5000\n")
        self.assertEqual(step_of(self.save(), "Read orders").findtext("connection"), "shop")

        shared = self.folder / ".kettle" / "shared.xml"
        self.choose("shop", "s")
        self.find("shop, Shared")
        self.assertIn(f"<port>{PORT}</port>", shared.read_text())
        self.choose("shop", "s")
        self.click("Stop Sharing", "push button")
        wait_for(lambda: "<connection>" not in shared.read_text(), "the sharing to stop")


main()
