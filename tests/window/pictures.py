"""The scenes that build-aux/take-pictures shows. Each is written as a test, to use the same driver."""

import gettext
import subprocess
from pathlib import Path

from driver import PROGRAM, STEP, WindowTest, main, xdotool

DOCS = Path(__file__).resolve().parents[2] / "docs"
CATALOGS = Path(PROGRAM).parents[1] / "po"
SIZE = (1366, 768)


class English(WindowTest):
    language = "en"
    pictures = DOCS / "pictures"

    def translate(self, text):
        return gettext.translation("ladle", CATALOGS, [self.language], fallback=True).gettext(text)

    def open(self, sample):
        samples = self.folder / "samples"
        samples.mkdir()
        for file in self.folder.glob("*.[kcs][tjsq][rbvl]"):
            file.rename(samples / file.name)
        self.main_menu = self.translate("Main Menu")
        self.start(samples / sample, LANGUAGE=self.language)
        xdotool("getactivewindow", "windowmove", 0, 0, "windowsize", "--sync", *SIZE)
        self.settle()

    def run_file(self):
        self.press("F9")
        self.wait_for_message(self.translate("The run succeeded"))
        self.wait_until_gone(self.translate("The run succeeded") + "*", "label")

    def take(self, name):
        xdotool("mousemove", SIZE[0] + 20, SIZE[1] + 20)
        self.settle()
        window = xdotool("getactivewindow").strip()
        file = self.pictures / f"{name}.png"
        subprocess.run(["import", "-window", window, "-strip", file], check=True)

    def test_run(self):
        self.open("clean-and-pivot.ktr")
        self.run_file()
        self.click("Pivot", STEP)
        self.take("run")

    def test_step(self):
        self.open("sales-report.ktr")
        self.click("Amount", STEP, times=2)
        self.find(self.translate("Preview"), "table")
        self.take("step")

    def test_job(self):
        self.open("retries.kjb")
        self.run_file()
        self.take("job")


class Chinese(English):
    language = "zh_CN"
    pictures = DOCS / "zh_CN" / "pictures"


main()
