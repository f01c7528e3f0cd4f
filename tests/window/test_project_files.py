"""Working with the files of a project together: the sidebar, saving, searching and kettle.properties."""

import xml.etree.ElementTree as ET

from driver import STEP, WindowTest, main, wait_for
from jobs import job, tags, transformation

HERE = "${Internal.Entry.Current.Directory}"


def touching(name):
    """A job that makes a file."""
    return job(("CREATE_FILE", tags(filename=f"{HERE}/{name}")), name="sub")


class ProjectFiles(WindowTest):
    def write(self, path, text):
        file = self.folder / "project" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def show_files(self):
        self.press("ctrl+shift+o")

    def test_sidebar_follows_the_disk_and_adds_entries(self):
        self.file = self.write("main.kjb", job(("SUCCESS", "")))
        inner = self.write("sub/inner.kjb", job())
        self.start(self.file.parent)
        self.click("main.kjb", "label")
        self.find("e1*", STEP)
        self.click("sub", "label")
        self.find("inner.kjb", "label")
        # This is how a file is saved.
        self.write("sub/.new", transformation()).rename(inner.with_name("load.ktr"))
        self.find("load.ktr", "label")
        inner.parent.rename(inner.parent.with_name("moved"))
        self.find("moved", "label")
        self.wait_until_gone("sub", "label")

        start, end = self.step("e0"), self.step("e1")
        self.drag(self.place("load.ktr", "label"), [(a + b) // 2 for a, b in zip(start, end)])
        self.find("load*", STEP)
        self.press("ctrl+shift+o", "Home", "Down", "Insert")
        root = self.save()
        added = [[entry.findtext(tag) for tag in ("name", "type", "filename")] for entry in root.iter("entry")][2:]
        self.assertEqual(
            added, [["load", "TRANS", f"{HERE}/moved/load.ktr"], ["inner", "JOB", f"{HERE}/moved/inner.kjb"]]
        )
        hops = {(hop.findtext("from"), hop.findtext("to")) for hop in root.iter("hop")}
        self.assertEqual(hops, {("e0", "load"), ("load", "e1"), ("load", "inner")})

    def test_replace_undo_and_save_before_running(self):
        top = self.write("main.kjb", job(("JOB", tags(filename=f"{HERE}/a/sub.kjb"))))
        middle = self.write("a/sub.kjb", job(("JOB", tags(filename=f"{HERE}/../b/main.kjb")), name="middle"))
        called = self.write("b/main.kjb", touching("old.txt"))
        closed = self.write("closed.kjb", touching("old.txt"))
        spared = self.write("spared.kjb", touching("old.txt"))
        self.start(top)
        self.press("ctrl+shift+h")
        self.type("old.\tnew.")
        self.find("3 matches*")
        self.click("b/main.kjb", "label")
        self.wait_for_window("b/main.kjb")
        self.find("project/main.kjb")
        self.click("Replace in spared.kjb")
        self.screenshot("replace")
        self.click("Replace", "push button")
        self.find("Replaced in 2 files")
        self.find("1 match*")
        self.assertEqual([file.read_text() for file in (called, spared)], [touching("old.txt")] * 2)
        self.assertEqual(closed.read_text(), touching("new.txt"))

        self.press("alt+1", "F9")
        self.find("Save the Called Files?")
        self.screenshot("called-files")
        self.press("Return")
        wait_for(called.with_name("new.txt").exists, "the saved version to run")

        self.click("Undo the Replacement")
        self.find("3 matches*")
        self.assertEqual(closed.read_text(), touching("old.txt"))
        self.press("ctrl+alt+s")
        wait_for(lambda: "old.txt" in called.read_text(), "Save All")

        self.show_files()
        self.click("a", "label")
        self.click(middle.name, "label", button=3)
        self.press("w")
        self.find("1 match*")
        self.screenshot("where-used")

    def test_rename_mends_the_uses(self):
        calling = job(("JOB", tags(filename=f"{HERE}/sub.kjb")))
        top = self.write("main.kjb", calling)
        closed = self.write("other.kjb", calling)
        called = self.write("sub.kjb", touching("made.txt"))
        self.start(top)
        self.click("e1*", STEP)
        self.press("ctrl+Return")
        self.wait_for_window("sub.kjb")
        self.press("ctrl+shift+o", "End", "F2")
        self.find("Rename the File")
        self.find("2 matches*")
        self.screenshot("rename")
        self.type("other\n")
        self.find("The File Was Not Renamed")
        self.press("Escape")
        self.assertEqual([closed.read_text(), called.exists()], [calling, True])

        self.press("ctrl+shift+o", "End", "F2")
        self.find("Rename the File")
        self.type("daily\n")
        self.wait_for_message("The file was renamed")
        self.press("alt+2")
        self.wait_for_window("daily.kjb")
        self.assertEqual(closed.read_text(), calling.replace("sub.kjb", "daily.kjb"))
        self.press("ctrl+alt+s")
        wait_for(lambda: top.read_text() == closed.read_text(), "the open file to be saved")
        self.assertEqual(sorted(file.name for file in top.parent.iterdir()), ["daily.kjb", "main.kjb", "other.kjb"])

    def test_an_edit_in_a_dialog_marks_the_tab(self):
        self.start(self.write("main.kjb", touching("old.txt")))
        self.edit_step("e1")
        self.fill("File", "new.txt")
        self.wait_for_window("• main.kjb")
        self.click("Cancel")
        self.find("main.kjb", "frame")

    def test_closing_an_edited_file_that_runs(self):
        self.start(self.write("main.kjb", job(("DELAY", tags(maximumTimeout=1, scaletime=2)))))
        self.click("e1", STEP)
        self.press("ctrl+shift+Right", "F9", "ctrl+n", "ctrl+q")
        self.find("“main.kjb” has changes that are not saved. It is also running*")
        self.press("Escape")
        self.press("alt+2")
        self.wait_for_window("Transformation")

    def test_properties_and_databases_without_a_file(self):
        properties = self.folder / ".kettle/kettle.properties"
        properties.parent.mkdir()
        properties.write_text("# The login\nDB_PASSWORD = hidden\n")
        self.start()
        self.screenshot("welcome")
        self.click("Explore Databases")
        self.screenshot("no-connections")
        self.click("Add a Connection…")
        self.fill("Connection name", "shop")
        self.fill("Host name", "${HOST}")
        self.press("ctrl+Return")
        self.find("shop, Shared")
        self.assertEqual(ET.parse(properties.with_name("shared.xml")).findtext("connection/server"), "${HOST}")
        self.click("Menu for shop")
        self.press("q")
        self.wait_for_window("SQL, on shop")

        self.press("ctrl+o")
        self.choose_file("Open", self.write("main.kjb", touching("${HOST}.txt")))
        self.find("e1*", STEP)
        self.press("ctrl+alt+p")
        self.wait_for_window("kettle.properties")
        self.find("Value of DB_PASSWORD")
        properties.write_text("# The login\nDB_PASSWORD = hidden\nOTHER=1\n")
        self.find("Value of OTHER")
        self.press("ctrl+n")
        self.type("HOST\t北")
        self.click("Menu for HOST")
        self.screenshot("properties")
        self.press("w", "ctrl+s")
        self.find("2 matches*")
        self.wait_for_window("main.kjb")
        self.assertEqual(properties.read_text(), "# The login\nDB_PASSWORD = hidden\nOTHER=1\nHOST=\\u5317\n")
        self.press("F9")
        wait_for((self.folder / "project/北.txt").exists, "the run to use the variable")

        self.press("ctrl+shift+p")
        self.fill("Value of OTHER", "2")
        self.press("Escape")
        self.click("Discard")
        self.wait_for_window("main.kjb")
        self.assertIn("OTHER=1", properties.read_text())


main()
