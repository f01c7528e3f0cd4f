"""ladle-pan as a script meets it: options, exit codes, the log and signals."""

import csv
import json
import os
import pty
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from tap import main

PAN = os.environ["LADLE_PAN"]
ENDLESS = """<transformation><step><name>Rows</name><type>RowGenerator</type>
<limit>900000000000000</limit><GUI><draw>Y</draw></GUI></step></transformation>"""


class Pan(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(Path(__file__).parents[1] / "data/samples", self.folder, dirs_exist_ok=True)
        self.file = self.folder / "sales-report.ktr"
        self.place = {"cwd": self.folder, "env": {"KETTLE_HOME": self.folder, "LC_ALL": "C"}}

    def pan(self, *arguments):
        command = [PAN, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **self.place)

    def replace(self, old, new):
        self.file.write_text(self.file.read_text().replace(old, new))

    def test_preview_prints_rows_and_changes_nothing(self):
        before = sorted(self.folder.iterdir())
        result = self.pan("-file=load-orders.ktr", "-preview=Write paid_orders", "-rows=2")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        rows = list(csv.DictReader(result.stdout.splitlines()))
        self.assertEqual([row["status"] for row in rows], ["paid", "paid"])
        self.assertEqual(sorted(self.folder.iterdir()), before)
        result = self.pan("-file=load-orders.ktr", "-preview=Nowhere")
        self.assertEqual((result.returncode, result.stdout), (3, ""))
        self.assertIn("Nowhere", result.stderr)
        self.assertEqual(self.pan(f"-file={self.file}", "-preview=x", "-rows=no").returncode, 8)

    def test_report_has_the_counters(self):
        self.file.write_text(ENDLESS.replace("900000000000000", "7").replace("Rows", '行"\\'))
        self.assertEqual(self.pan(f"-file={self.file}", "-report=report.json").returncode, 0)
        report = json.loads((self.folder / "report.json").read_text("utf-8"))
        self.assertEqual(report["outcome"], "succeeded")
        self.assertEqual([(s["name"], s["written"]) for s in report["steps"]], [('行"\\', 7)])

    def start_endless(self, output):
        self.file.write_text(ENDLESS)
        command = [PAN, f"-file={self.file}"]
        process = subprocess.Popen(command, stdout=output, stderr=output, **self.place)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_every_spelling_runs_the_file(self):
        name = self.file.name
        for arguments in ([f"-file={name}"], [f"/file:{name}"], ["-file", self.file]):
            result = self.pan(*arguments)
            self.assertEqual(result.returncode, 0)
            self.assertRegex(
                result.stdout,
                r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d - Amount.0 - "
                r"Finished processing \(I=0, O=0, R=200, W=200, U=0, E=0\)\n",
            )
            self.assertNotIn("\r", result.stdout + result.stderr)
        self.assertIn("成都,16496.20", (self.folder / "sales-report.csv").read_text())

    def test_exit_codes(self):
        self.assertEqual(self.pan().returncode, 9)
        self.assertEqual(self.pan("-level=Basic").returncode, 7)
        self.assertEqual(self.pan("-file=missing.ktr").returncode, 1)
        self.assertEqual(self.pan("--help").returncode, 0)
        self.replace("<type>SortRows<", "<type>SapInput<")
        self.assertEqual(self.pan("-file", self.file).returncode, 3)

    def test_missing_data_file_is_named(self):
        (self.folder / "orders.csv").unlink()
        result = self.pan("-file", self.file)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, "Read orders.0 - ERROR.*orders.csv")

    def test_check_runs_nothing(self):
        self.assertEqual(self.pan("-file", self.file, "-check").returncode, 0)
        self.assertFalse((self.folder / "sales-report.csv").exists())
        self.replace("<type>SortRows<", "<type>SapInput<")
        result = self.pan("-file", self.file, "-check")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, "SapInput.*unsupported|unsupported.*SapInput")
        self.replace("</transformation>", "")
        self.assertEqual(self.pan("-file", self.file, "-check").returncode, 7)

    def test_signals_stop_the_run(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start_endless(subprocess.PIPE)
            process.stdout.readline()
            process.send_signal(number)
            self.assertEqual(process.wait(60), 1)

    def test_terminal_shows_progress(self):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.start_endless(terminal)
        os.close(terminal)
        shown = b""
        while b"rows" not in shown:
            shown += os.read(master, 1024)
        self.assertRegex(shown, b"\r[^\n]")

    def test_it_does_not_link_gtk(self):
        self.assertNotIn("libgtk", subprocess.check_output(["ldd", PAN], text=True))


main()
