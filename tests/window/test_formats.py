"""Choosing fields from a sample, and checking a project."""

from driver import WindowTest, main, step_of
from jobs import numbers, tags, transformation


class Formats(WindowTest):
    def open_reader(self, kind, sample):
        (self.folder / "sample").write_text(sample)
        self.file = self.folder / "main.ktr"
        self.file.write_text(transformation((kind, f"<file>{tags(name=self.folder / 'sample')}</file>"), ("Dummy", "")))
        self.start(str(self.file))
        self.edit_step("s0")
        self.click("Fields", "page tab")
        self.click("Sample")

    def saved_fields(self, column):
        self.press("ctrl+Return")
        step = step_of(self.save(), "s0")
        return step, [
            (field.findtext("name"), field.findtext(column), field.findtext("type")) for field in step.iter("field")
        ]

    def test_clicks_in_xml_make_the_loop_and_fields(self):
        self.open_reader("getXMLData", '<shop city="北京"><order id="1"><total>2.5</total></order><order id="2"/></shop>')
        for path in ["/shop/order", "/shop/order/total", "/shop/@city"]:
            self.click(path)
        self.screenshot("xml-sample")
        step, fields = self.saved_fields("xpath")
        self.assertEqual(step.findtext("loopxpath"), "/shop/order")
        self.assertEqual(fields, [("total", "total", "Number"), ("city", "../@city", "String")])

    def test_a_click_on_a_json_record_makes_its_fields(self):
        self.open_reader("JsonInput", '{"all": [{"id": 1, "ship to": {"city": "北京"}, "tags": ["a"]}]}')
        self.click("$.all")
        expected = [
            ("id", "$.all[*].id", "Integer"),
            ("city", "$.all[*]['ship to'].city", "String"),
            ("tags", "$.all[*].tags", "String"),
        ]
        self.assertEqual(self.saved_fields("path")[1], expected)

    def test_check_project_leads_to_a_blocked_file(self):
        (self.folder / "project").mkdir()
        for name, kind in {"ready": "Dummy", "blocked": "SapInput"}.items():
            (self.folder / f"project/{name}.ktr").write_text(transformation(*numbers(1), (kind, "")))
        self.start()
        self.press("ctrl+F11")
        self.choose_file("Project to Check", f"{self.folder}/project/")
        self.find("1 of 2 files are ready")
        self.screenshot("check-project")
        self.press("Return")
        self.find("s2*")


main()
