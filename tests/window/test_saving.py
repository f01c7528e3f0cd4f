"""Saving a new file, and taking a connection out of shared.xml."""

from xml.etree import ElementTree

from driver import WindowTest, main, wait_for
from jobs import tags, transformation

SHOP = f"<connection>{tags(name='shop', type='SQLITE', access='Native', database='shop.db')}</connection>"
READ = "TableInput", tags(connection="shop", sql="SELECT 1")


class Saving(WindowTest):
    def test_the_extension_is_added_and_replaces_nothing_unasked(self):
        self.start(self.file)
        taken = self.folder / "retries.kjb"
        before = taken.read_bytes()
        self.press("ctrl+alt+n")
        for answer in "Cancel", "Replace":
            self.press("ctrl+s")
            self.choose_file("Save As", self.folder / "retries")
            self.find("Replace the File?")
            self.assertEqual(taken.read_bytes(), before)
            self.click(answer, "push button")
        wait_for(lambda: taken.read_bytes() != before, "the file to be saved")
        self.assertEqual(ElementTree.parse(taken).findtext("name"), "retries")

    def test_stop_sharing_names_the_files(self):
        shared = self.folder / ".kettle" / "shared.xml"
        project = self.folder / "project"
        shared.parent.mkdir()
        project.mkdir()
        shared.write_text(f"<sharedobjects>{SHOP}</sharedobjects>")
        for name, own in {"open": "", "bare": "", "copied": SHOP}.items():
            (project / f"{name}.ktr").write_text(transformation(READ, more=own))
        self.file = project / "open.ktr"
        self.start(self.file)
        self.press("ctrl+shift+b")
        self.click("Menu for shop")
        self.press("s")
        self.find(
            "It will be removed from shared.xml.\n\nThese files will be left without it:\nbare.ktr\n\n"
            "These open files get a copy:\nopen.ktr\n\n"
            "These files will use the copy that was saved in them:\ncopied.ktr"
        )
        self.screenshot("stop-sharing")
        self.click("Stop Sharing", "push button")
        wait_for(lambda: "shop" not in shared.read_text(), "shared.xml to be written")
        self.assertEqual(self.save().findtext("connection/database"), "shop.db")


main()
