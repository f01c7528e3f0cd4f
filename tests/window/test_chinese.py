"""Typing through the real fcitx5, and choosing the language where the system has no Chinese locale."""

import os
import shutil
import subprocess
import unittest

from driver import STEP, WindowTest, main, wait_for

# Debian's plain pinyin would bring a web browser with it. This table takes pinyin too.
PROFILE = """[Groups/0]
Name=Default
Default Layout=us
DefaultIM=wbpy
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=wbpy
"""
ADDONS = "keyboard,dbus,dbusfrontend,table,punctuation,pinyinhelper"
ENGLISH, CHINESE = "1", "2"
JOB = """<job><name>language</name><entries>
<entry><name>Start</name><type>SPECIAL</type><start>Y</start><draw>Y</draw><xloc>64</xloc><yloc>64</yloc></entry>
<entry><name>Tell</name><type>SHELL</type><insertScript>Y</insertScript><draw>Y</draw><xloc>256</xloc><yloc>64</yloc>
<script>echo "$LANGUAGE|$FC_LANG|$LC_ALL" &gt;"$HOME/told"</script></entry></entries>
<hops><hop><from>Start</from><to>Tell</to><enabled>Y</enabled><unconditional>Y</unconditional></hop></hops></job>
"""


def ask(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class Chinese(WindowTest):
    def start_fcitx(self):
        profile = self.folder / ".config/fcitx5/profile"
        profile.parent.mkdir(parents=True)
        profile.write_text(PROFILE)
        # Its module may show the mode before it knows the caret's place, and GTK then warns.
        profile.with_name("config").write_text("[Behavior]\nShowInputMethodInformation=False\n")
        environment = {key: value for key, value in os.environ.items() if "_HOME" not in key}
        environment["HOME"] = str(self.folder)
        command = ["fcitx5", "--disable=all", f"--enable={ADDONS}"]
        fcitx = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(fcitx.wait)
        self.addCleanup(fcitx.kill)
        ask("gdbus", "wait", "--session", "--timeout=60", "org.fcitx.Fcitx5")
        bus = "org.freedesktop.DBus"
        owner = ask("gdbus", "call", "-e", "-d", bus, "-o", "/", "-m", f"{bus}.GetConnectionUnixProcessID", bus)
        self.partner_pids = [fcitx.pid, int(owner.split()[1].strip(",)"))]

    def wait_for_mode(self, mode):
        wait_for(lambda: ask("fcitx5-remote") == mode, f"mode {mode} of the input method")

    @unittest.skipUnless(shutil.which("fcitx5"), "fcitx5 is not installed")
    def test_typing_on_the_canvas_with_fcitx(self):
        self.start_fcitx()
        self.start(self.file, GTK_IM_MODULE="fcitx")
        self.click("Paid?", STEP)
        self.wait_for_mode(ENGLISH)
        self.press("ctrl+space")
        self.wait_for_mode(CHINESE)
        self.type("paixu")
        self.find("paixu", "label")
        self.type(" ")
        self.assertEqual(self.text_of_search(), "排序")
        self.press("Escape")

        # Keys that it does not want still reach the canvas.
        self.press("ctrl+space")
        self.wait_for_mode(ENGLISH)
        self.press("Escape")
        self.type("bsr\n")
        self.find("Table input", STEP)

        # Ctrl+Space also asks for completion, but the input method comes first.
        self.edit_step("Read orders")
        self.click("File name", "text")
        self.press("ctrl+a", "ctrl+space")
        self.wait_for_mode(CHINESE)
        # The first letter replaces the selection, and stays in the composition.
        self.type("paixu ")
        self.assertEqual(self.text_of("File name"), "排序")

    @unittest.skipUnless(shutil.which("fcitx5"), "fcitx5 is not installed")
    def test_typing_in_a_cell_with_fcitx(self):
        self.start_fcitx()
        self.start(self.file, GTK_IM_MODULE="fcitx")
        self.edit_step("Read orders")
        self.click("Fields", "table")
        self.press("ctrl+Home")
        self.wait_for_mode(ENGLISH)
        self.press("ctrl+space")
        self.wait_for_mode(CHINESE)
        # While it composes, BackSpace and Escape are its own.
        self.type("paixua")
        self.press("BackSpace", "space", "Return")
        self.type("pai")
        self.press("Escape")
        self.find("Row 2, Name: day")
        self.press("Up")
        self.find("Row 1, Name: 排序")

    def text_of_search(self):
        texts = wait_for(lambda: [each.queryText() for each in self.matches("Search steps", "entry")], "the search")
        return "".join(text.getText(0, text.characterCount) for text in texts)

    def test_the_language_of_the_preferences(self):
        job = self.folder / "language.kjb"
        job.write_text(JOB)
        settings = self.folder / ".config/glib-2.0/settings/keyfile"
        self.start(GSETTINGS_BACKEND="keyfile")
        self.press("ctrl+comma")
        self.wait_for_window("Preferences")
        self.press("alt+l", "Down", "Down", "Return")
        wait_for(lambda: "zh_CN" in settings.read_text(), "the preference to be stored")
        self.kill()

        self.main_menu = "主菜单"
        self.start(job, GSETTINGS_BACKEND="keyfile", LANGUAGE="de")
        self.press("F9")
        self.wait_for_message("成功")
        self.assertEqual((self.folder / "told").read_text(), "de||C.UTF-8\n")
        self.press("F1")
        self.wait_for_window("手册")
        self.find("绘制转换", "label")
        self.press("ctrl+f")
        self.type("欢迎页")
        self.find("绘制转换", "list item")


main()
