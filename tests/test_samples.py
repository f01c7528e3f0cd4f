"""The samples of the welcome page, in English and in Chinese."""

import contextlib
import re
import shutil
import sqlite3
from pathlib import Path

from jobs import script
from running import RunningTest, make_locale, rows
from tap import main

SOURCE = Path(__file__).resolve().parents[1]


class Samples(RunningTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "data/samples", self.folder, dirs_exist_ok=True)
        self.environment["TMPDIR"] = self.folder

    def run_sample(self, name, *flags):
        return self.call("LADLE_KITCHEN" if name.endswith(".kjb") else "LADLE_PAN", f"-file={name}", *flags)

    def read(self, database, table):
        with contextlib.closing(sqlite3.connect(self.folder / f"ladle-{database}.db")) as connection:
            return set(connection.execute(f"SELECT * FROM {table}"))

    def test_each_is_listed_and_has_no_problem(self):
        listed = re.findall(r'"([\w-]+\.k..)"', (SOURCE / "ui/window/samples.c").read_text())
        files = [path.name for path in self.folder.glob("*.k??")]
        self.assertCountEqual(
            listed, [name for name in files if name.replace(".ktr", ".kjb") not in set(files) - {name}]
        )
        for name in files:
            result = self.run_sample(name, "-check")
            self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_cleansing_and_pivoting(self):
        self.assert_succeeded(self.run_sample("clean-and-pivot.ktr"))
        self.assertEqual(
            (self.folder / "sales-by-quarter.csv").read_text("utf-8").split(),
            ["city,Q1,Q2,Q3,Q4", "上海,210,190,205,240", "北京,120,135,150,170", "成都,80,95,,110"],
        )

    def test_meter_indicators(self):
        days = {}
        for line in (self.folder / "meter-readings.csv").read_text().splitlines()[1:]:
            meter, time, kwh = line.split(",")
            days.setdefault(f"{meter},{time[:10]}", []).extend([float(kwh)] * (kwh[0] != "-"))
        self.assert_succeeded(self.run_sample("meter-indicators.ktr"))
        self.assertEqual(
            (self.folder / "daily-indicators.csv").read_text().split()[1:],
            [
                f"{day},{len(v)},{sum(v):.2f},{max(v):.2f},{sum(v) / len(v) / max(v):.2f}"
                for day, v in sorted(days.items())
            ],
        )

    def test_three_ways_make_an_exact_copy(self):
        for name, table in 3 * [
            ("full-reload", "reloaded"),
            ("comparison-sync", "by_comparison"),
            ("trigger-sync", "by_trigger"),
        ]:
            self.assert_succeeded(self.run_sample(name + ".kjb"))
            self.assertEqual(self.read("warehouse", table), self.read("shop", "products"))
        self.assertEqual(self.read("shop", "changes"), set())

    def test_timestamps_miss_only_deletions(self):
        for n_deleted in range(3):
            self.assert_succeeded(self.run_sample("timestamp-sync.kjb"))
            copy, source = self.read("warehouse", "by_timestamp"), self.read("shop", "products")
            self.assertEqual((source - copy, len(copy - source)), (set(), n_deleted))

    def test_retries(self):
        self.assert_failed(self.run_sample("retries.kjb", "-param:TRIES=1"), "The file did not come")
        self.assertFalse((self.folder / "sales-report.csv").exists())
        self.assert_succeeded(self.run_sample("retries.kjb"))
        self.assertTrue((self.folder / "sales-report.csv").exists())

    def test_chinese_changes_messages_but_neither_counts_nor_data(self):
        source = rows(day=("2026 March 01", "Date", "yyyy MMMM dd"), n=("1234.50", "Number", "0.00"))
        steps = source, script('var t = date2str(day, "EEE MMM") + n;', t="String")
        for language, start in {"zh_CN": "开始运行", "zh_TW": "開始執行"}.items():
            self.environment.update(**make_locale(self.folder, language))
            self.assertEqual(self.output(*steps), [["2026 March 01", "1234.50", "Sun Mar1234.5"]])
            log = self.pan(*steps).stdout
            self.assertIn(start, log)
            self.assertRegex(
                log, r"\d{4}/\d\d/\d\d [\d:]{8} - s1.0 - Finished processing \(I=0, O=0, R=1, W=1, U=0, E=0\)"
            )
            self.assertIn("unsupported", self.pan(("Unknown", ""), flags=["-check"]).stdout)


main()
