"""From one step to the next, and from one file to the next."""

import xml.etree.ElementTree as ElementTree

from driver import STEP, WindowTest, hops_of, main, wait_for


class Flow(WindowTest):
    def save_as(self, name, folder):
        """Only @name is typed, so the chooser must have started in @folder."""
        self.press("ctrl+s")
        self.choose_file("Save As", name)
        self.file = folder / name
        wait_for(self.file.exists, f"{self.file} to be saved")
        self.wait_for_window(self.file.name)
        return ElementTree.parse(self.file).getroot()

    def test_second_file_follows_the_first(self):
        project = self.folder / "project"
        project.mkdir()
        self.start()
        self.press("ctrl+n")
        self.type("table\n\n")
        self.fill("Step name", "Read")
        self.click("New Connection…")
        self.fill("Connection name", "shop")
        self.screenshot("connection")
        self.press("ctrl+Return")
        self.click("OK")
        self.type("table\n")
        first = self.save_as("project/first.ktr", self.folder)
        self.assertEqual(hops_of(first), [("Read", "Table output")])

        self.press("ctrl+w", "ctrl+n")
        self.type("table\n\n")
        self.click("Connection", "text")
        self.press("alt+Down")
        self.screenshot("connections")
        self.type("sh")
        self.press("Down", "Return")
        self.click("Edit Connection…")
        self.press("alt+s", "ctrl+Return")
        shared = self.folder / ".kettle" / "shared.xml"
        wait_for(lambda: "<name>shop</name>" in shared.read_text(), "the connection to be shared")
        self.click("OK")
        self.assertEqual(self.save_as("second.ktr", project).findtext("connection/name"), "shop")

        self.click("New File")
        self.press("j", "ctrl+shift+o")
        x, y = self.step("Start")
        self.drag(self.place("first.ktr", "label"), (x + 160, y))
        self.find("first", STEP)
        self.drag(self.place("second.ktr", "label"), self.step("first"))
        job = self.save_as("main.kjb", project)
        hops = [(hop.findtext("from"), hop.findtext("to")) for hop in job.findall("hops/hop")]
        self.assertEqual(hops, [("Start", "first"), ("first", "second")])

    def test_double_click_on_a_port(self):
        self.open_sample()
        self.click("Paid?", STEP)
        self.click(self.near("Read orders", 22, 0), times=2)
        self.assertEqual(self.text_of("Step name"), "Read orders")

    def test_question_about_a_hop_names_its_steps(self):
        self.open_sample()
        self.click("Cancelled", STEP)
        self.type("merge rows\n")
        self.find("Which input of “Merge rows*")


main()
