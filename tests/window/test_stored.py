"""What an earlier release stored opens whole. docs/stored-files.md says how the fixtures were made."""

import base64
import configparser
import hashlib
import os
from pathlib import Path

import pyatspi
from driver import STEP, WindowTest, main, wait_for, walk, xdotool

STORED = Path(__file__).resolve().parent / "stored" / "0.1.0"
HOME_IN_FIXTURES = "file:///home/user"
# The etag in the named draft is this time of orders.ktr.
SAVED_AT = 1767225600
# A draft is restored only if the process in its name is gone. Linux gives no process this id.
DEAD_PROCESS = 2**22 + 1


def read_content(draft):
    keys = configparser.ConfigParser()
    keys.read(STORED / draft)
    return base64.b64decode(keys["Draft"]["Content"])


class Stored(WindowTest):
    def setUp(self):
        super().setUp()
        self.file = self.install("orders.ktr", "orders.ktr")
        os.utime(self.file, (SAVED_AT, SAVED_AT))

    def install(self, fixture, place):
        path = self.folder / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text((STORED / fixture).read_text("utf-8").replace(HOME_IN_FIXTURES, self.folder.as_uri()), "utf-8")
        return path

    def restore(self, draft):
        self.install(draft, f".local/state/ladle/drafts/{DEAD_PROCESS}-0.draft")
        self.start()
        self.wait_for_message("Work that was not saved has been restored")
        self.wait_for_window("•")

    def open_with_state(self):
        self.install("state.xml", ".local/state/ladle/files/" + hashlib.sha256(self.file.as_uri().encode()).hexdigest())
        self.start(self.file, TZ="UTC")
        wait_for(lambda: "Breakpoint" in self.find("Make", STEP).description, "the breakpoints")

    def list_names(self, name, role, inner_role):
        return [found for widget, found in walk(self.find(name, role), True) if widget.getRoleName() == inner_role]

    def choice_of(self, name):
        return self.list_names(name, "combo box", "label")[-1]

    def is_on(self, name):
        return self.find(name, "check box").getState().contains(pyatspi.STATE_CHECKED)

    def close_dialog(self, title):
        self.press("Escape")
        self.wait_for_window(title)

    def edit_breakpoint(self, target):
        self.click(target)
        self.press("shift+F3")
        self.wait_for_window("Breakpoint")

    def choose_next_run(self):
        self.click("Recent runs", "combo box")
        self.press("Down", "Return")
        return self.choice_of("Recent runs"), [" ".join(row[:16]) for row in self.read_grid("Step metrics")]

    def test_draft_of_a_named_file(self):
        self.restore("named.draft")
        self.save()
        self.assertEqual(self.file.read_bytes(), read_content("named.draft"))
        self.assertIn(b"<xloc>96</xloc><yloc>192</yloc>", self.file.read_bytes())

    def test_draft_knows_that_its_file_has_changed_since(self):
        os.utime(self.file, (SAVED_AT + 1, SAVED_AT + 1))
        self.restore("named.draft")
        self.press("ctrl+s")
        self.find("Overwrite the Changed File?")

    def test_draft_of_an_unnamed_file(self):
        self.restore("unnamed.draft")
        self.file = self.folder / "named-now.ktr"
        self.press("ctrl+s")
        self.choose_file("Save As", self.file)
        self.wait_for_window("named-now.ktr")
        named = read_content("unnamed.draft").replace(b"<name>Transformation<", b"<name>named-now<")
        self.assertEqual(self.file.read_bytes(), named)

    def test_breakpoints(self):
        self.open_with_state()
        places = ["Make", "Number", "订单", "Hop from Make to Number", "Hop from Number to 订单"]
        marked = [place for place in places if "Breakpoint" in self.find(place, STEP).description]
        self.assertEqual(marked, ["Make", "Number", "Hop from Number to 订单"])

        self.edit_breakpoint(self.step("Make"))
        self.assertEqual((self.choice_of("Stop"), self.text_of("Row number")), ("At one row", "2"))
        self.close_dialog("orders.ktr")

        self.edit_breakpoint(self.step("Number"))
        self.assertEqual(self.choice_of("Stop"), "Where a condition holds")
        condition = self.text_of("Field"), self.choice_of("Test"), self.choice_of("Compare with"), self.text_of("Value")
        self.assertEqual(condition, ("id", "=", "Integer", "7"))
        self.close_dialog("orders.ktr")

        self.edit_breakpoint(self.near("Number", 80, 0))
        self.wait_for_window("Breakpoint Before “订单”")
        self.assertEqual(self.choice_of("Stop"), "At every row")

    def test_recent_runs(self):
        self.open_with_state()
        self.press("F9")
        self.wait_for_message("The run succeeded")
        # The new run comes before the stored ones.
        self.choose_next_run()
        # The speeds and shares follow from the stored microseconds.
        failed = [
            "Make 0 0 25 0 0 0 0 0 Finished 0.0 s 961538 █ 100% 0% 0%",
            "Number 0 25 25 0 0 0 0 0 Stopped 0.0 s 114678 █ 100% 0% 0%",
            "订单 0 25 11 0 0 0 0 1 Failed 0.0 s 147928 █ 61% 39% 0%",
        ]
        succeeded = [
            "Make 0 0 3 0 0 0 0 0 Finished 0.0 s 66666 █ 100% 0% 0%",
            "Number 0 3 3 0 0 0 0 0 Finished 0.0 s 19230 █ 17% 83% 0%",
            "订单 0 3 3 0 0 0 0 0 Finished 0.0 s 2162 █ 3% 97% 0%",
        ]
        self.assertEqual(self.choose_next_run(), ("2026-12-31 09:14:05 · The run failed", failed))
        self.assertEqual(self.choose_next_run(), ("2026-12-31 09:13:56 · The run succeeded", succeeded))

    def test_settings(self):
        self.install("settings.ini", ".config/glib-2.0/settings/keyfile")
        self.start(GSETTINGS_BACKEND="keyfile")
        self.assertIn("Geometry: 1200x760", xdotool("getactivewindow", "getwindowgeometry"))
        self.assertEqual(self.list_names("Recent Files", "list", "list item"), ["orders.ktr", "retries.kjb"])

        self.press("ctrl+comma")
        self.wait_for_window("Preferences")
        self.assertEqual(self.choice_of("Style"), "Dark")
        switches = ["Show the grid", "Snap steps to the grid", "Show a minimap"]
        self.assertEqual(list(map(self.is_on, switches)), [False, False, False])
        self.press("alt+g")
        self.assertEqual(list(map(self.is_on, switches)), [True, False, False])
        self.close_dialog("Ladle")

        self.click("orders.ktr", "list item")
        self.step("Make")
        self.press("F8")
        self.wait_for_window("Run Options")
        self.assertEqual(self.read_grid("Parameters"), [["ROWS", "25", "3", "How many"]])
        self.assertEqual(self.read_grid("Variables"), [["CITY", "Chengdu"]])
        self.assertEqual(self.choice_of("Log level"), "Debug")


main()
