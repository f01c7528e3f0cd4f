"""From an empty window to rows in a table."""

import sqlite3

from driver import WindowTest, hops_of, main, step_of, wait_for


class Story(WindowTest):
    def drop(self, kind, place):
        self.fill_search(kind)
        self.drag(self.place(kind, "list item"), place)
        self.step(kind)

    def fill_search(self, text):
        self.press("ctrl+k")
        self.type(text)

    def test_draw_save_and_run(self):
        rows = (f"{n},城市{n % 7},{n % 100}.50\n" for n in range(1, 30001))
        (self.folder / "sales.csv").write_text("id,city,amount\n" + "".join(rows))
        database = sqlite3.connect(self.folder / "sales.db")
        self.addCleanup(database.close)
        database.execute("CREATE TABLE large (id INTEGER, city TEXT, amount REAL)")

        self.start()
        self.press("ctrl+n")
        self.drop("CSV file input", (340, 180))
        self.drop("Filter rows", (490, 180))
        self.drop("Table output", (640, 180))
        self.drag(self.step("CSV file input"), self.step("Filter rows"), hold="shift")
        self.move(self.step("Filter rows"))
        self.drag(self.near("Filter rows", 22, 0), self.step("Table output"))
        self.find("Send true rows to")
        self.press("Down", "Return")

        self.edit_step("CSV file input")
        self.fill("File name", "sales.csv")
        self.click("Get Fields")
        self.find("Row 1, Name: id")
        self.click("OK")

        self.edit_step("Filter rows")
        self.fill("Field", "amount")
        self.press("Tab", "space", "Down", "Down", "Down", "Down", "Return")
        self.fill("Value", "90")
        self.click("OK")

        self.edit_step("Table output")
        self.click("New Connection…")
        self.wait_for_window("Database Connection")
        self.type("sales")
        self.press("Tab", "space", "Down", "Return")
        self.fill("Database", "sales.db")
        self.click("Test")
        self.find("Connected to SQLite*")
        self.click("OK")
        self.wait_for_window("Transformation")
        self.fill("Table", "large")
        self.click("OK")

        self.file = self.folder / "drawn.ktr"
        self.press("ctrl+s")
        self.choose_file("Save As", self.file)
        self.wait_for_window("drawn.ktr")
        self.press("F9")
        self.wait_for_message("The run succeeded")

        root = self.save()
        self.assertEqual(hops_of(root), [("CSV file input", "Filter rows"), ("Filter rows", "Table output")])
        self.assertEqual(step_of(root, "Filter rows").findtext("compare/condition/function"), ">")
        self.assertEqual(step_of(root, "Filter rows").findtext("send_true_to"), "Table output")
        self.assertEqual(root.findtext("connection/type"), "SQLITE")
        self.assertEqual(
            database.execute("SELECT count(*), min(amount), max(city) FROM large").fetchone(),
            (3000, 90.5, "城市6"),
        )
        self.assertEqual(
            [row[:10] for row in self.read_grid("Step metrics")],
            [
                ["CSV file input", "0", "0", "30000", "30001", "0", "0", "0", "0", "Finished"],
                ["Filter rows", "0", "30000", "3000", "0", "0", "0", "0", "0", "Finished"],
                ["Table output", "0", "3000", "3000", "0", "3000", "0", "0", "0", "Finished"],
            ],
        )

    def test_failed_step_shows_its_message(self):
        with open(self.folder / "orders.csv", "a") as orders:
            orders.write("oops,2026-03-09,Berlin,Tea,1,12.50,paid\n")
        self.open_sample()
        self.press("F9")
        self.wait_for_message("The run failed")
        self.assertIn("Failed", self.read_grid("Step metrics")[2])
        self.click("Log", "label")
        self.assertRegex(self.text_of("Log of the run"), "order_id.*oops|oops.*order_id")

    def test_stop_ends_a_run(self):
        self.start()
        self.press("ctrl+n")
        self.type("Generate rows\n")
        self.press("Return")
        self.fill("Number of rows", "900000000000")
        self.press("Return", "F9")
        wait_for(lambda: any("Running" in row for row in self.read_grid("Step metrics")), "the run")
        self.click("Stop")
        self.wait_for_message("The run was stopped")
        self.assertEqual(self.read_grid("Step metrics")[0][9], "Stopped")

    def test_unknown_step_is_kept_and_refuses_the_run(self):
        self.file.write_text(self.file.read_text().replace("<type>Dummy<", "<type>SapInput<"))
        before = self.file.read_bytes()
        self.open_sample()
        self.step("Cancelled")
        self.press("F9")
        self.wait_for_message("The run could not start")
        self.click("Log", "label")
        self.assertIn("SapInput", self.text_of("Log of the run"))
        self.save()
        self.assertEqual(self.file.read_bytes(), before)


main()
