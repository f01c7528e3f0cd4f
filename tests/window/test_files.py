"""Opening, searching, saving and recovering files, and the windows about Ladle itself."""

import os
import shutil

from driver import PATIENCE, STEP, WindowTest, main, place_of, wait_for


class Files(WindowTest):
    def move_a_step(self):
        self.drag(self.step("Read orders"), self.near("Read orders", 0, 96))
        self.wait_for_window("•")

    def test_welcome_page_and_folder(self):
        self.start()
        self.click("Sales report", "list item")
        self.step("Sum by city")
        self.press("F9")
        self.wait_for_message("The run succeeded")
        self.click("Files", "page tab")
        self.click("load-orders.ktr", "label")
        self.step("Paid?")
        self.press("ctrl+w", "ctrl+w")
        self.click("sales-report.ktr", "list item")
        self.step("Sum by city")

    def test_search_finds_an_option(self):
        self.open_sample()
        self.press("ctrl+f")
        self.type("yyyy-mm")
        self.find("Read orders, yyyy-MM-dd", "list item")
        self.press("Return")
        self.find("Row 2, Name: day")

    def test_unsaved_work_survives_a_kill(self):
        self.open_sample()
        self.move_a_step()
        wait_for(lambda: list(self.folder.glob(".local/state/ladle/drafts/*.draft")), "a draft")
        self.kill()
        self.start()
        self.wait_for_message("Work that was not saved has been restored")
        self.assertEqual(place_of(self.save(), "Read orders"), (96, 256))

    def test_closing_asks_about_unsaved_work(self):
        original = self.file.read_bytes()
        self.open_sample()
        self.move_a_step()
        self.press("ctrl+q")
        self.find("Save the Changes?")
        self.press("Escape")
        self.wait_for_window("load-orders")
        self.press("ctrl+q")
        self.find("Save the Changes?")
        self.press("alt+d")
        self.assertEqual(self.process.wait(PATIENCE), 0)
        self.assertEqual(self.file.read_bytes(), original)
        self.assertEqual(list(self.folder.glob(".local/state/ladle/drafts/*")), [])

    def test_outside_change_is_never_overwritten_silently(self):
        self.open_sample()
        self.move_a_step()
        outside = self.file.read_text().replace("Cancelled", "Dropped")
        self.file.write_text(outside)
        self.press("ctrl+s")
        self.find("Overwrite the Changed File?")
        self.press("Escape")
        self.wait_for_window("load-orders")
        self.assertEqual(self.file.read_text(), outside)
        self.click("Reload")
        self.find("Dropped", STEP)

    def test_failed_save_says_why(self):
        folder = self.folder / "gone"
        folder.mkdir()
        self.file = self.file.rename(folder / self.file.name)
        self.open_sample()
        self.move_a_step()
        shutil.rmtree(folder)
        self.press("ctrl+s")
        self.find("The File Was Not Saved")
        self.press("Escape")
        self.wait_for_window("•")

    def test_malformed_file_names_its_line(self):
        os.truncate(self.file, 300)
        self.start(self.file)
        self.find("The File Was Not Opened")
        self.assertTrue(any("line" in name for _, name in self.widgets()))

    def test_preferences_shortcuts_and_about(self):
        self.open_sample()
        self.press("ctrl+comma")
        self.wait_for_window("Preferences")
        self.press("alt+n", "Escape")
        self.wait_for_window("load-orders")
        self.drag(self.step("Read orders"), self.near("Read orders", 21, 99))
        self.assertEqual(place_of(self.save(), "Read orders"), (117, 259))
        self.press("ctrl+question")
        self.find("Run with options")
        self.press("Escape")
        self.wait_for_window("load-orders")
        self.click("Main Menu")
        self.press("b")
        self.find("The Ladle project")


main()
