"""Drives the real window as a user does: xdotool for pointer and keys, AT-SPI to see."""

import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
import xml.etree.ElementTree as ElementTree
from itertools import islice
from pathlib import Path

import pyatspi
import tap
from gi.repository import GLib

PROGRAM = os.environ.get("LADLE_PROGRAM", "ladle")
SAMPLES = Path(__file__).resolve().parents[2] / "data" / "samples"
PATIENCE = int(os.environ.get("LADLE_TEST_PATIENCE", "20"))
PAUSE = 0.15
KEYS = {"\n": "Return", "\t": "Tab"}
STEP = "option pane"


class Impatience(AssertionError):
    pass


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        while GLib.MainContext.default().iteration(False):
            pass
        try:
            if result := condition():
                return result
        except (GLib.Error, OSError, subprocess.CalledProcessError):
            pass  # A widget, a window or a file went away while it was read.
        time.sleep(0.1)
    raise Impatience(f"Gave up waiting for {what}")


def walk(node, with_palette):
    """The list of steps is half of all widgets, and a slow walk could miss a toast."""
    for child in node:
        if child is not None and child.getState().contains(pyatspi.STATE_VISIBLE):
            yield child
            if with_palette or child.name not in ("Steps", "步骤", "步驟") or child.getRoleName() != "list":
                yield from walk(child, with_palette)


class WindowTest(unittest.TestCase):
    main_menu = "Main Menu"

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)
        self.file = self.folder / "load-orders.ktr"
        self.process = None

    def tearDown(self):
        self.screenshot(self.id().rpartition(".")[2])
        was_alive = self.process.poll() in (None, 0)
        self.kill()
        self.assertEqual((self.folder / "stderr").read_text(), "")
        self.assertTrue(was_alive)

    def spawn(self, *arguments, **variables):
        settings = self.folder / ".config" / "gtk-4.0" / "settings.ini"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text("[Settings]\ngtk-enable-animations=0\ngtk-font-name=Cantarell 11\n")
        environment = {key: value for key, value in os.environ.items() if "_HOME" not in key}
        environment.update(HOME=str(self.folder), TMPDIR=str(self.folder), LC_ALL="C.UTF-8")
        environment.update(XDG_CACHE_HOME=os.environ["XDG_RUNTIME_DIR"], **variables)
        with open(self.folder / "stderr", "a") as errors:
            self.process = subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, env=environment, stderr=errors)

    def start(self, *arguments, **variables):
        xdotool("mousemove", 0, 0)
        self.spawn(*arguments, **variables)
        pid = self.process.pid
        wait_for(lambda: int(xdotool("getactivewindow", "getwindowpid")) == pid, "focus")
        # Widgets come and go while the first page is built, so they are read only after that.
        time.sleep(0.6)
        self.find(self.main_menu)

    def open_sample(self):
        self.start(self.file)
        self.find("Paid?", STEP)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def widgets(self, with_palette=False):
        """Those of the window on top come first."""
        for application in pyatspi.Registry.getDesktop(0):
            if application is not None and application.get_process_id() == self.process.pid:
                for window in reversed([child for child in application if child is not None]):
                    yield window
                    yield from walk(window, with_palette)

    def look_for(self, name, role=None):
        """A name that ends with * matches by its start."""
        return list(islice(self.matches(name, role), 1))

    def matches(self, name, role):
        for widget in self.widgets(with_palette=role == "list item"):
            # GTK 4.8 names a button with a mnemonic twice over, as "_Open Open".
            found = re.sub(r"^(.*?)_?(.+) \1\2$", r"\1\2", widget.name or "")
            if found.startswith(name[:-1]) if name.endswith("*") else found == name:
                if role in (None, widget.getRoleName()):
                    yield widget

    def find(self, name, role=None):
        return wait_for(lambda: self.look_for(name, role), f"“{name}”")[0]

    def wait_until_gone(self, name, role=None):
        wait_for(lambda: not self.look_for(name, role), f"“{name}” to go")

    def text_of(self, name):
        text = self.find(name, "text").queryText()
        return text.getText(0, text.characterCount)

    def place(self, target, role=None):
        """The middle of a widget in the active window. A place stays as it is."""
        if isinstance(target, tuple):
            return target

        x, y, width, height = self.extents(target, role)
        return x + width // 2, y + height // 2

    def extents(self, name, role):
        def measure(widget):
            return tuple(widget.queryComponent().getExtents(pyatspi.WINDOW_COORDS))

        def settled():
            # A widget in a tab that has never been shown has no size.
            for widget in self.matches(name, role):
                if (first := measure(widget))[2] > 0:
                    time.sleep(PAUSE)
                    return first == measure(widget) and first
            return None

        return wait_for(settled, f"“{name}” to settle")

    def near(self, name, dx, dy):
        x, y = self.step(name)
        return x + dx, y + dy

    def step(self, name):
        return self.place(name, STEP)

    def move(self, place):
        xdotool("mousemove", "--window", xdotool("getactivewindow").strip(), *place)
        time.sleep(0.04)

    def click(self, target, role=None, button=1, times=1):
        # GTK may lose a click that comes as the pointer jumps away from a tooltip.
        x, y = self.place(target, role)
        self.move((x + 1, y))
        time.sleep(0.1)
        self.move((x, y))
        xdotool("click", "--repeat", times, "--delay", 60, button)
        time.sleep(PAUSE)

    def drag(self, start, end, hold=None, button=1):
        self.move(start)
        xdotool(*(["keydown", hold] if hold else []), "mousedown", button)
        for share in (0.1, 0.3, 0.6, 0.9, 1, 1):
            self.move([round(a + (b - a) * share) for a, b in zip(start, end)])
            time.sleep(0.04)
        xdotool("mouseup", button, *(["keyup", hold] if hold else []))
        time.sleep(PAUSE)

    def press(self, *keys):
        for key in keys:
            xdotool("key", key)
            time.sleep(PAUSE)

    def type(self, text):
        """What is not ASCII goes through GTK's input method, as Ctrl+Shift+U and its code."""
        for part in filter(None, re.split(r"([^ -~])", text)):
            if part in KEYS:
                self.press(KEYS[part])
            elif part.isascii():
                xdotool("type", "--delay", 15, "--", part)
            else:
                xdotool("key", "--delay", 30, "ctrl+shift+u", *f"{ord(part):x}", "space")
        time.sleep(PAUSE)

    def fill(self, label, text):
        self.click(label, "text")
        self.press("ctrl+a")
        self.type(text)

    def edit_step(self, name):
        """It aims again if need be, for a step's accessible place lags behind the canvas."""

        def opened():
            self.click(self.step(name), times=2)
            time.sleep(3 * PAUSE)
            return self.look_for("Step name", "text")

        wait_for(opened, f"the dialog of “{name}”")

    def wait_for_window(self, title):
        wait_for(lambda: title in xdotool("getactivewindow", "getwindowname"), f"“{title}”")
        time.sleep(PAUSE)

    def choose_file(self, title, path):
        self.wait_for_window(title)
        self.press("ctrl+a")
        self.type(str(path))
        time.sleep(0.5)
        self.press("Return")

    def clipboard(self):
        return subprocess.check_output(["xclip", "-o", "-selection", "clipboard"], text=True)

    def set_clipboard(self, text):
        command = ["xclip", "-selection", "clipboard"]
        quiet = subprocess.DEVNULL
        subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, check=True)
        time.sleep(PAUSE)

    def read_grid(self, label):
        # A toast may cover its middle.
        x, y, _, _ = self.extents(label, "table")
        self.set_clipboard("")
        self.click((x + 60, y + 40))
        self.press("ctrl+a", "ctrl+c")
        return [line.split("\t") for line in self.clipboard().splitlines()]

    def save(self):
        """Saves the file and returns its root element."""
        before = self.file.stat().st_mtime_ns
        self.press("ctrl+s")
        wait_for(lambda: self.file.stat().st_mtime_ns != before, "the file to be saved")
        wait_for(lambda: "•" not in xdotool("getactivewindow", "getwindowname"), "the title")
        return ElementTree.parse(self.file).getroot()

    def screenshot(self, name):
        if "LADLE_SCREENSHOTS" not in os.environ:
            return
        time.sleep(0.3)
        path = Path(os.environ["LADLE_SCREENSHOTS"]) / f"{name}.png"
        subprocess.run(["import", "-window", "root", "-trim", "+repage", path], check=True)


def hops_of(root):
    return [(hop.findtext("from"), hop.findtext("to")) for hop in root.findall("order/hop")]


def step_of(root, name):
    return next(step for step in root.findall("step") if step.findtext("name") == name)


def place_of(root, name):
    step = step_of(root, name)
    return int(step.findtext("GUI/xloc")), int(step.findtext("GUI/yloc"))


def main():
    if "LADLE_TEST_DISPLAY" in os.environ:
        tap.main()
    else:
        print("1..0 # SKIP run this through build-aux/with-servers")
