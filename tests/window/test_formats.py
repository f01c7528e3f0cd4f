"""Choosing fields from a sample, and checking a project."""

from driver import WindowTest, main, step_of, wait_for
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

    def test_check_project_maps_a_drive_for_a_run(self):
        project = self.folder / "project"
        (project / "data").mkdir(parents=True)
        file = tags(name="D:\\rows", extention="txt")
        output = "TextFileOutput", tags(header="N", format="UNIX") + f"<file>{file}</file>"
        (project / "load.ktr").write_text(transformation(*numbers(1), output))
        self.start(str(project / "load.ktr"))
        self.press("ctrl+F11")
        self.choose_file("Project to Check", f"{project}/")
        self.find("0 of 1 file is ready")
        self.screenshot("check-project-drive")
        self.press("alt+s")
        self.wait_for_window("Project Settings")
        self.fill("D:", str(project / "data"))
        self.fill("Time zone", "Mars")
        self.press("ctrl+Return")
        self.find("The time zone “Mars” is not known")
        self.fill("Time zone", "Asia/Tokyo")
        self.screenshot("project-settings")
        self.press("ctrl+Return")
        self.find("1 of 1 file is ready")
        self.assertEqual(
            (project / "ladle.ini").read_text(), "[Folders]\nD:=data\n\n[Defaults]\ntime-zone=Asia/Tokyo\n"
        )
        self.press("Escape", "F9")
        rows = project / "data/rows.txt"
        wait_for(lambda: rows.exists() and rows.read_text() == "1\n", "the rows on the drive")


main()
