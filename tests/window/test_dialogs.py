"""Step dialogs, their tables and suggestions, and the problems that lead to them."""

from driver import WindowTest, hops_of, main, place_of, step_of


def column(step, path):
    return [element.text for element in step.findall(path)]


class Dialogs(WindowTest):
    def test_a_dialog_leaves_its_step_in_view(self):
        self.start(self.folder / "clean-and-pivot.ktr")
        self.edit_step("Write table")
        self.press("F11")
        self.assertLess(self.step("Write table")[0], self.extents("Step name", "text")[0])

    def test_escape_discards_and_the_canvas_stays_usable(self):
        self.open_sample()
        self.edit_step("Write paid_orders")
        self.fill("Table", "discarded")
        self.press("Escape")
        self.wait_until_gone("Step name")
        self.edit_step("Write paid_orders")
        self.fill("Schema", "main")
        self.drag(self.step("Write paid_orders"), self.near("Write paid_orders", -32, 0))
        self.click("OK")
        root = self.save()
        step = step_of(root, "Write paid_orders")
        self.assertEqual((step.findtext("schema"), step.findtext("table")), ("main", "paid_orders"))
        self.assertEqual(place_of(root, "Write paid_orders"), (400, 112))
        self.press("ctrl+z")
        self.assertFalse(step_of(self.save(), "Write paid_orders").findtext("schema"))

    def test_table_works_like_a_spreadsheet(self):
        self.open_sample()
        self.type("Data grid\n")
        self.press("Return")
        self.click("Fields", "table")
        self.press("ctrl+Home")
        self.type("编号\tint\n")
        self.set_clipboard("a\tDate\r\nb\t\r\nc\tNumber\r\n")
        self.press("Home", "ctrl+v")
        self.find("Row 2, Name: a")
        self.press("Down", "Right", "ctrl+d", "Down", "alt+Up", "ctrl+Home", "Down", "ctrl+Delete")
        self.press("Insert", "Home")
        self.type("new\n")
        self.press("ctrl+Return")
        step = step_of(self.save(), "Data grid")
        self.assertEqual(column(step, "fields/field/name"), ["编号", "new", "c", "b"])
        self.assertEqual(column(step, "fields/field/type"), ["Integer", "String", "Number", "Date"])

    def test_fields_variables_and_masks_are_offered(self):
        self.open_sample()
        self.edit_step("Paid?")
        self.fill("Field", "quan")
        self.find("Integer", "label")
        self.press("Down", "Return")
        self.assertEqual(self.text_of("Field"), "quantity")
        self.press("Escape")
        self.edit_step("Read orders")
        self.fill("File name", "${java.io.t")
        self.press("ctrl+space", "Return")
        self.assertEqual(self.text_of("File name"), "${java.io.tmpdir}")
        self.click("Fields", "table")
        self.press("ctrl+Home", "Right", "Right")
        self.type("#,###.0")
        self.find("1,234,567.9")

    def test_get_fields_keeps_codes_as_text(self):
        (self.folder / "orders.csv").write_text("code;card;day;price\n007;62220212345678901234;2026/01/02;1.25\n")
        self.open_sample()
        self.edit_step("Read orders")
        self.click("Get Fields")
        self.click("Replace")
        self.find("Row 1, Name: code")
        self.assertEqual(self.text_of("Separator"), ";")
        self.assertEqual(
            [row[:3] for row in self.read_grid("Fields")],
            [
                ["code", "String", ""],
                ["card", "String", ""],
                ["day", "Date", "yyyy/MM/dd"],
                ["price", "Number", "0.00"],
            ],
        )
        self.find("Row 1, code: 007")
        self.assertEqual(self.read_grid("Preview")[0][0], "007")

    def test_mapping_and_field_lists(self):
        self.file.write_text(self.file.read_text().replace("order_id INTEGER", "OrderId INTEGER"))
        self.open_sample()
        self.edit_step("Write paid_orders")
        self.click("Specify database fields", "check box")
        self.click("Map…")
        self.wait_for_window("Map Fields")
        self.click("Guess")
        self.click("OK")
        self.wait_for_window("load-orders")
        self.assertEqual(self.read_grid("Columns")[:2], [["OrderId", "order_id"], ["day", "day"]])
        self.press("Escape", "Menu", "o")
        self.wait_for_window("Output Fields")
        day = self.read_grid("Fields")[1]
        self.assertEqual((day[1], day[4], day[6]), ("Date", "yyyy-MM-dd", "Read orders"))

    def test_parameters_and_the_run_dialog(self):
        self.file.write_text(self.file.read_text().replace("/orders.csv", "/${NAME}.csv"))
        self.open_sample()
        self.find("Read orders: *", "list item")
        self.press("ctrl+t")
        self.wait_for_window("Transformation Settings")
        self.click("Parameters", "page tab")
        self.click("Parameters", "table")
        self.press("Home")
        self.type("NAME\tmissing\n")
        self.press("ctrl+Return")
        self.wait_until_gone("Read orders: *", "list item")
        self.press("F9")
        self.wait_for_message("The run failed")
        self.press("F8")
        self.wait_for_window("Run Options")
        self.type("\torders\n")
        self.press("ctrl+Return")
        self.wait_for_message("The run succeeded")
        self.press("F9")
        self.wait_for_message("The run succeeded")

    def test_problem_opens_its_option(self):
        self.file.write_text(self.file.read_text().replace("<leftvalue>status", "<leftvalue>state"))
        self.open_sample()
        self.click("Paid?: *", "list item")
        self.assertEqual(self.text_of("Field"), "state")
        self.fill("Field", "status")
        self.click("OK")
        self.wait_until_gone("Paid?: *", "list item")

    def test_renames_reach_other_steps(self):
        self.open_sample()
        self.edit_step("Cancelled")
        self.type("已取消\n")
        self.edit_step("Read orders")
        self.click("Fields", "table")
        self.press("ctrl+End", "Home", "Up")
        self.type("state\n")
        self.press("ctrl+Return")
        self.find("Update the Steps Downstream?")
        self.press("Return")
        self.wait_until_gone("Step name")
        root = self.save()
        self.assertIn(("Paid?", "已取消"), hops_of(root))
        self.assertEqual(step_of(root, "Paid?").findtext("send_false_to"), "已取消")
        self.assertEqual(step_of(root, "Paid?").findtext("compare/condition/leftvalue"), "state")
        self.press("ctrl+z")
        self.save()
        self.assertNotIn(">state<", self.file.read_text())


main()
