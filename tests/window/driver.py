"""Drives the real window as a user does: xdotool for pointer and keys, AT-SPI to see."""

import ctypes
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
from resting import PATIENCE, wait_for_rest

PROGRAM = os.environ.get("LADLE_PROGRAM", "ladle")
SAMPLES = Path(__file__).resolve().parents[2] / "data" / "samples"
KEYS = {"\n": "Return", "\t": "Tab"}
STEP = "option pane"
# Longer than the delays before a search starts and before the canvas tells the places of its steps.
TIMER_SECONDS = 0.16
SETTINGS = """[Settings]
gtk-enable-animations=0
gtk-cursor-blink=0
gtk-font-name=Cantarell 11
"""


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def send_clicks(button, times):
    """All in one request. xdotool sleeps between clicks, and on a busy machine wakes too late for a double one."""
    xlib, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(xlib.XOpenDisplay(None))
    for is_press in [True, False] * times:
        xtest.XTestFakeButtonEvent(display, button, is_press, ctypes.c_ulong(0))
    xlib.XCloseDisplay(display)


def wait_for(condition, what):
    """The condition only reads. One that repeated an action would hide that the first was lost."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        while GLib.MainContext.default().iteration(False):
            pass
        try:
            if result := condition():
                return result
        except (GLib.Error, OSError, subprocess.CalledProcessError):
            pass  # A widget, a window or a file went away while it was read.
        time.sleep(0.05)
    raise AssertionError(f"Gave up waiting for {what}")


def read_name(widget):
    """GTK 4.8 names a button with a mnemonic twice over, as "_Open Open"."""
    return re.sub(r"^(.*?)_?(.+) \1\2$", r"\1\2", widget.name or "")


def is_named(found, name):
    """A name that ends with * matches by its start."""
    return found.startswith(name[:-1]) if name.endswith("*") else found == name


def walk(node, with_palette):
    """Yields each widget with its name. Every question is a trip over the bus, so it asks few.

    The list of steps is half of all widgets, and is entered only on request.
    """
    for child in map(node.getChildAtIndex, range(node.childCount)):
        if child is not None and child.getState().contains(pyatspi.STATE_VISIBLE):
            name = read_name(child)
            yield child, name
            if with_palette or name not in ("Steps", "步骤", "步驟") or child.getRoleName() != "list":
                yield from walk(child, with_palette)


@unittest.skipUnless("LADLE_TEST_DISPLAY" in os.environ, "Run this through build-aux/with-servers")
class WindowTest(unittest.TestCase):
    main_menu = "Main Menu"
    # Of other programs that input passes through.
    partner_pids = ()

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)
        self.file = self.folder / "load-orders.ktr"
        self.process = None
        self.clipboard_owner = None
        # Unlike tearDown(), these also follow a setUp() that has failed.
        self.addCleanup(self.drop_clipboard)
        self.addCleanup(self.check_and_end_window)

    def check_and_end_window(self):
        if self.process is None:
            return
        self.screenshot(self.id().rpartition(".")[2])
        status = self.process.poll()
        self.kill()
        self.process = None
        errors = (self.folder / "stderr").read_text()
        self.assertFalse(errors, errors)
        self.assertIn(status, (None, 0))

    def spawn(self, *arguments, **variables):
        settings = self.folder / ".config" / "gtk-4.0" / "settings.ini"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(SETTINGS)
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
        self.settle()
        self.find(self.main_menu)

    def rest(self):
        """Returns when the window has dealt with all input so far, and has drawn the result."""
        others = [*map(int, os.environ["LADLE_TEST_DISPLAY_PIDS"].split()), *self.partner_pids]
        if self.clipboard_owner is not None:
            others.append(self.clipboard_owner.pid)
        wait_for_rest(self.process.pid, others)

    def settle(self):
        """Like rest(), but the short timers that the input has started have fired too."""
        self.rest()
        time.sleep(TIMER_SECONDS)
        self.rest()

    def open_sample(self):
        self.start(self.file)
        self.find("Paid?", STEP)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def windows(self):
        """The one on top comes first."""
        for application in pyatspi.Registry.getDesktop(0):
            if application is not None and application.get_process_id() == self.process.pid:
                yield from reversed([child for child in application if child is not None])

    def widgets(self, with_palette=False):
        for window in self.windows():
            yield window, read_name(window)
            yield from walk(window, with_palette)

    def wait_for_message(self, text):
        """A toast goes after a few seconds, but the window keeps its text until the next toast or run."""
        wait_for(lambda: any(text in (window.description or "") for window in self.windows()), f"“{text}”")
        self.settle()

    def look_for(self, name, role=None):
        return list(islice(self.matches(name, role), 1))

    def matches(self, name, role):
        for widget, found in self.widgets(with_palette=role == "list item"):
            if is_named(found, name) and role in (None, widget.getRoleName()):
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

        def find_shown():
            # A widget in a tab that has never been shown has no size.
            return list(islice((widget for widget in self.matches(name, role) if measure(widget)[2] > 0), 1))

        def measure_settled():
            # What brought the widget may still be moving it, or may give it to another step or row.
            for widget in find_shown():
                self.settle()
                return is_named(read_name(widget), name) and measure(widget)
            return None

        return wait_for(measure_settled, f"“{name}” to be shown")

    def near(self, name, dx, dy):
        x, y = self.step(name)
        return x + dx, y + dy

    def step(self, name):
        return self.place(name, STEP)

    def move(self, place):
        xdotool("mousemove", "--window", xdotool("getactivewindow").strip(), *place)
        self.rest()

    def click(self, target, role=None, button=1, times=1):
        # GTK may lose a click that comes as the pointer jumps away from a tooltip.
        x, y = self.place(target, role)
        self.move((x + 1, y))
        self.move((x, y))
        send_clicks(button, times)
        self.settle()

    def drag(self, start, end, hold=None, button=1):
        self.move(start)
        xdotool(*(["keydown", hold] if hold else []), "mousedown", button)
        self.rest()
        for share in (0.1, 0.3, 0.6, 0.9, 1):
            self.move([round(a + (b - a) * share) for a, b in zip(start, end)])
            # GTK starts to drag and drop only some time after the press.
            if share == 0.1:
                self.settle()
        self.settle()
        xdotool("mouseup", button, *(["keyup", hold] if hold else []))
        self.settle()

    def press(self, *keys):
        for key in keys:
            xdotool("key", "--delay", 0, key)
            self.settle()

    def type(self, text):
        """What is not ASCII goes through GTK's input method, as Ctrl+Shift+U and its code."""
        for part in filter(None, re.split(r"([^ -~])", text)):
            if part in KEYS:
                self.press(KEYS[part])
            elif part.isascii():
                xdotool("type", "--delay", 15, "--", part)
                self.settle()
            else:
                xdotool("key", "--delay", 30, "ctrl+shift+u", *f"{ord(part):x}", "space")
                self.settle()

    def fill(self, label, text):
        self.click(label, "text")
        self.press("ctrl+a")
        self.type(text)

    def edit_step(self, name):
        self.click(name, STEP, times=2)
        self.find("Step name", "text")

    def wait_for_window(self, title):
        wait_for(lambda: title in xdotool("getactivewindow", "getwindowname"), f"“{title}”")
        self.settle()

    def choose_file(self, title, path):
        self.wait_for_window(title)
        self.press("ctrl+a")
        self.type(str(path))
        # The chooser looks the name up after a delay, and only then accepts it.
        self.settle()
        self.press("Return")

    def clipboard(self):
        command = ["xclip", "-o", "-selection", "clipboard"]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def set_clipboard(self, text):
        self.drop_clipboard()
        command = ["xclip", "-quiet", "-selection", "clipboard"]
        quiet = subprocess.DEVNULL
        self.clipboard_owner = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
        with self.clipboard_owner.stdin as pipe:
            pipe.write(text.encode())
        wait_for(lambda: self.clipboard().splitlines() == text.splitlines(), "the clipboard")
        self.rest()

    def drop_clipboard(self):
        if self.clipboard_owner is not None:
            self.clipboard_owner.kill()
            self.clipboard_owner.wait()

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
        self.settle()
        path = Path(os.environ["LADLE_SCREENSHOTS"]) / f"{name}.png"
        subprocess.run(["import", "-window", "root", "-trim", "+repage", path], check=True)


def hops_of(root):
    return [(hop.findtext("from"), hop.findtext("to")) for hop in root.findall("order/hop")]


def step_of(root, name):
    return next(step for step in root.findall("step") if step.findtext("name") == name)


def place_of(root, name):
    step = step_of(root, name)
    return int(step.findtext("GUI/xloc")), int(step.findtext("GUI/yloc"))


main = tap.main
