"""Follows docs/first-transformation.md in the window, and runs its commands on the file that results."""

import csv
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from driver import PROGRAM, SAMPLES, WindowTest, main

TUTORIAL = Path(__file__).resolve().parents[2] / "docs" / "first-transformation.md"


def count_paid_items():
    items = Counter()
    with open(SAMPLES / "orders.csv", encoding="utf-8") as orders:
        for order in csv.DictReader(orders):
            if order["status"] == "paid":
                items[order["city"]] += int(order["quantity"])
    return items


class Tutorial(WindowTest):
    def draw(self):
        self.press("ctrl+n", "ctrl+s")
        self.choose_file("Save As", self.file)
        self.wait_for_window("cities.ktr")

        self.type("csv\n")
        self.press("Return")
        self.fill("File name", "orders.csv")
        self.click("Get Fields")
        self.find("Row 1, Name: order_id")
        self.click("OK")
        self.press("F10")
        self.find("Row 1, order_id: 1001")

        self.type("filter rows\n")
        self.edit_step("Filter rows")
        self.fill("Field", "status")
        # The list of fields covers the value until the focus leaves.
        self.press("Tab")
        self.fill("Value", "paid")
        self.click("OK")

        self.type("memory group by\n")
        self.find("Send true rows to")
        self.press("Down", "Return")
        self.edit_step("Memory group by")
        self.click("Group by", "table")
        self.type("city\n")
        self.click("Aggregates", "table")
        self.press("Home")
        self.type("items\tquantity\tSum\n")
        self.click("OK")

        self.type("text file output\n")
        self.edit_step("Text file output")
        self.fill("File name", "${Internal.Entry.Current.Directory}/cities")
        self.click("OK")
        self.save()

    def take_result(self):
        result = self.folder / "cities.txt"
        header, *rows = csv.reader(result.read_text("utf-8").splitlines(), delimiter=";")
        result.unlink()
        self.assertEqual(header, ["city", "items"])
        return {city.strip(): int(items) for city, items in rows}

    def shell(self, command):
        environment = {"PATH": f"{Path(PROGRAM).parent}:{os.defpath}", "HOME": self.folder, "LC_ALL": "C.UTF-8"}
        return subprocess.check_output(command, shell=True, cwd=self.folder, env=environment, encoding="utf-8")

    def test_the_tutorial_runs_the_file_that_it_draws(self):
        self.file = self.folder / "cities.ktr"
        self.start()
        self.draw()
        self.press("F9")
        self.wait_for_message("The run succeeded")
        self.assertEqual(self.take_result(), count_paid_items())

        run, preview = re.findall(r"^    (ladle-pan .*cities\.ktr.*)$", TUTORIAL.read_text("utf-8"), re.MULTILINE)
        self.shell(run)
        self.assertEqual(self.take_result(), count_paid_items())
        header, *rows = csv.reader(self.shell(preview).splitlines())
        self.assertEqual((header, len(rows)), (["city", "items"], 3))
        for city, items in rows:
            self.assertEqual(int(items), count_paid_items()[city])
        self.assertFalse((self.folder / "cities.txt").exists())


main()
