"""What ties the files of a project together: mappings, scripts, log tables and repositories."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from jobs import PORTS, ask, connection, job, numbers, script, table, tags, transformation
from tap import main

PAN, KITCHEN = os.environ["LADLE_PAN"], os.environ["LADLE_KITCHEN"]
RESULT = {"POSTGRESQL": '"RESULT"', "MYSQL": "RESULT"}
COUNTS = ", ".join(f"LINES_{n} BIGINT" for n in "READ WRITTEN UPDATED INPUT OUTPUT REJECTED".split())
DATES = ", ".join(f"{n}DATE {{time}}" for n in "START END LOG DEP REPLAY".split())
RUNS = f"CHANNEL_ID VARCHAR(255), STATUS VARCHAR(15), {COUNTS}, ERRORS BIGINT, {DATES}, LOG_FIELD TEXT"
PARTS = (
    f"ID_BATCH INT, CHANNEL_ID VARCHAR(255), LOG_DATE {{time}}, TRANSNAME TEXT, STEPNAME TEXT, {COUNTS}, ERRORS BIGINT"
)


def mapping(file):
    ways = "<input><mapping/></input><output><mapping/></output>"
    return "Mapping", f"<filename>{file}</filename><mappings>{ways}</mappings>"


def log_table(kind, name, more=""):
    return f"<{kind}-log-table>{tags(connection='db', table=name)}{more}</{kind}-log-table>"


class Project(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.place = {"cwd": self.folder, "env": {"KETTLE_HOME": self.folder, "TZ": "UTC"}}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def call(self, *command, status=0):
        result = subprocess.run(command, capture_output=True, text=True, timeout=60, **self.place)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def pan(self, *steps, status=0, **more):
        self.write("main.ktr", transformation(*steps, **more))
        return self.call(PAN, "-file=main.ktr", status=status)

    def evaluate(self, *expressions):
        source = f"var v = [{', '.join(expressions)}].join('|');"
        self.write("main.ktr", transformation(("RowGenerator", tags(limit=1)), script(source, v="String")))
        return self.call(PAN, "-file=main.ktr", "-preview=s1").splitlines()[1].strip('"').split("|")

    def test_many_rows_pass_a_mapping_that_blocks_or_streams(self):
        for middle in ("Dummy", ""), ("BlockingStep", tags(pass_all_rows="Y")):
            self.write("in.ktr", transformation(("MappingInput", ""), middle, ("MappingOutput", "")))
            log = self.pan(*numbers(200000), mapping("in.ktr"), ("Dummy", ""))
            self.assertRegex(log, r"s3\.0 - Finished processing \(I=0, O=0, R=200000")

    def test_a_failure_inside_a_mapping_fails_the_parent(self):
        self.write(
            "in.ktr", transformation(("MappingInput", ""), script("if (n == 9000) throw 'no';"), ("MappingOutput", ""))
        )
        self.assertIn("in.ktr” failed", self.pan(*numbers(200000), mapping("in.ktr"), status=1))

    def test_a_mapping_inside_itself_is_refused(self):
        self.assertIn(
            "inside itself", self.pan(("MappingInput", ""), mapping("main.ktr"), ("MappingOutput", ""), status=3)
        )

    def test_a_script_error_names_its_line_and_row(self):
        self.assertRegex(
            self.pan(*numbers(5), script("var a = 1;\nif (n == 3) missing();"), status=1), r"Row 3: Main:2: .*missing"
        )

    def test_a_java_class_is_refused_by_name(self):
        self.pan(*numbers(1), script("new java.net.Socket()"), status=3)
        self.assertIn("java.net.Socket", self.call(PAN, "-file=main.ktr", "-check", status=1))

    def test_the_usual_java_calls(self):
        self.assertEqual(
            self.evaluate(
                "(c = java.util.Calendar.getInstance(), c.set(2024, 0, 31), c.add(java.util.Calendar.MONTH, 1), new java.text.SimpleDateFormat('yyyy年MM月dd日').format(c.getTime()))",
                "new java.lang.String('Ab').equalsIgnoreCase('aB')",
                "new java.text.DecimalFormat('0.00').format(2.345)",
                "java.lang.Integer.parseInt('12') + 1",
            ),
            ["2024年02月29日", "true", "2.35", "13"],
        )

    def test_kettles_functions(self):
        day = "str2date('2024-03-01', 'yyyy-MM-dd')"
        self.assertEqual(
            self.evaluate(
                "lpad('7', '0', 3)",
                f"date2str(dateAdd({day}, 'd', -1), 'MMdd')",
                f"quarter({day})",
                "substr('abcdef', 1, 2)",
                "initCap('ab cd')",
                "num2str(1.5, '0.00')",
            ),
            ["007", "0229", "1", "bc", "Ab Cd", "1.50"],
        )

    def test_stop_ends_an_endless_script(self):
        self.write("main.ktr", transformation(*numbers(1), script("writeToLog('m', 'looping'); for (;;);")))
        with subprocess.Popen(
            [PAN, "-file=main.ktr"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **self.place
        ) as process:
            next(line for line in process.stdout if "looping" in line)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(30), 1)

    def test_files_are_measured(self):
        self.write("data/a.txt", "x" * 1500)
        self.write("data/deep/b.txt", "x" * 1000)
        for deep, status in ("Y", 0), ("N", 1):
            files = table(source_filefolder="data", wildcard=r".*\.txt", include_subFolders=deep)
            self.write(
                "main.kjb",
                job(
                    (
                        "EVAL_FILES_METRICS",
                        files + tags(scale="kbytes", successnumbercondition="greater", comparevalue=2),
                    )
                ),
            )
            self.call(KITCHEN, "-file=main.kjb", status=status)

    def make_repository(self):
        listed = tags(id="KettleFileRepository", name="Shop", description="Orders", base_directory=self.folder / "repo")
        self.write(".kettle/repositories.xml", f"<repositories><repository>{listed}</repository></repositories>")
        self.write("repo/db.kdb", f"<connection>{tags(name='db', type='SQLITE', database='shop.db')}</connection>")
        self.write(
            "repo/夜间/Sub/load.ktr",
            transformation(("ExecSQL", tags(connection="db", sql="CREATE TABLE IF NOT EXISTS t (n)"))),
        )
        here = "${Internal.Entry.Current.Directory}"
        calls = tags(specification_method="rep_name", transname="load", directory=f"{here}/SUB"), tags(
            filename=f"{here}\\sub\\load.ktr"
        )
        self.write("repo/夜间/all.kjb", job(*(("TRANS", call) for call in calls), more=tags(directory="/夜间")))

    def test_a_job_runs_from_a_repository(self):
        self.make_repository()
        self.call(KITCHEN, "-rep=shop", "-dir=/夜间", "-job=all", "-user=admin")
        self.assertTrue((self.folder / "shop.db").stat().st_size > 0)
        self.call(KITCHEN, "-rep=shop", "-dir=/夜间", "-job=all", "-check", "-recursive")
        self.assertIn("repo/夜间/none.ktr", self.call(PAN, "-rep=shop", "-dir=夜间", "-trans=none", status=1))
        self.assertIn("“other”", self.call(PAN, "-rep=other", "-trans=load", status=7))

    def test_a_repository_is_listed(self):
        self.make_repository()
        self.assertEqual(self.call(PAN, "-listrep"), "List of repositories:\n#1 : Shop [Orders]\n")
        self.assertEqual(self.call(PAN, "-rep=Shop", "-listdir"), "夜间\n")
        self.assertEqual(self.call(PAN, "-rep=Shop", "-dir=/夜间/sub", "-listtrans"), "load\n")
        self.assertEqual(self.call(KITCHEN, "-rep=Shop", "-dir=/夜间", "-listjobs", status=7), "all\n")

    def make_log_tables(self, kind):
        columns = {
            "runs": f"ID_BATCH INT, TRANSNAME VARCHAR(255), {RUNS}",
            "steps": f"{PARTS}, STEP_COPY INT",
            "jobs": f"ID_JOB INT, JOBNAME VARCHAR(255), {RUNS}",
            "entries": f"{PARTS}, {{result}} VARCHAR(5), NR_RESULT_ROWS INT, NR_RESULT_FILES INT",
        }
        for name, listed in columns.items():
            listed = listed.format(result=RESULT[kind], time="TIMESTAMP" if kind == "POSTGRESQL" else "DATETIME(3)")
            ask(kind, f"DROP TABLE IF EXISTS log_{name}; CREATE TABLE log_{name} ({listed})")

    def write_logged(self, kind, *steps, more=""):
        counted = "<field><id>LINES_WRITTEN</id><subject>s0</subject></field>"
        logs = log_table("trans", "log_runs", counted + more) + log_table("step", "log_steps")
        self.write("main.ktr", transformation(*steps, info=f"<log>{logs}</log>", more=connection("db", kind)))

    def test_log_tables_give_the_range_of_an_incremental_load(self):
        for kind in filter(PORTS.get, PORTS):
            self.make_log_tables(kind)
            facts = table({"name": "a", "type": "batch ID"}, {"name": "b", "type": "start date range"})
            for status, source in (0, "writeToLog('m', 'from ' + year(b) + ' in ' + a)"), (1, "throw 'no'"), (0, ""):
                self.write_logged(kind, ("SystemInfo", facts), script(source))
                self.call(PAN, "-file=main.ktr", status=status)
            self.assertEqual(
                ask(kind, "SELECT ID_BATCH, STATUS, ERRORS, LINES_WRITTEN FROM log_runs ORDER BY 1"),
                ["0\tend\t0\t1", "1\tstop\t1\t1", "2\tend\t0\t1"],
            )
            self.assertEqual(
                ask(
                    kind,
                    "SELECT a.ID_BATCH, b.ID_BATCH FROM log_runs a, log_runs b WHERE b.STARTDATE = a.ENDDATE ORDER BY 2",
                ),
                ["0\t1", "0\t2"],
            )
            self.assertEqual(ask(kind, "SELECT ID_BATCH FROM log_runs WHERE LOG_FIELD LIKE '%from 1% in 0%'"), ["0"])
            self.assertEqual(ask(kind, "SELECT ID_BATCH, STEPNAME FROM log_steps WHERE ERRORS > 0"), ["1\ts1"])

    def test_runs_at_once_get_their_own_batch_ids(self):
        for kind in filter(PORTS.get, PORTS):
            self.make_log_tables(kind)
            self.write_logged(kind, *numbers(1))
            processes = [subprocess.Popen([PAN, "-file=main.ktr", "-level=Nothing"], **self.place) for _ in range(8)]
            self.assertEqual([process.wait(60) for process in processes], [0] * 8)
            self.assertEqual(ask(kind, "SELECT ID_BATCH FROM log_runs ORDER BY 1"), list("01234567"))

    def test_a_long_run_logs_at_intervals_and_its_stop(self):
        for kind in filter(PORTS.get, ["POSTGRESQL"]):
            self.make_log_tables(kind)
            self.write_logged(
                kind, *numbers(1), ("Delay", tags(timeout=600, scaletime="seconds")), more=tags(interval=1)
            )
            with subprocess.Popen([PAN, "-file=main.ktr", "-level=Nothing"], **self.place) as process:
                while ask(kind, "SELECT STATUS FROM log_runs") != ["running"] and process.poll() is None:
                    time.sleep(0.1)
                process.terminate()
            self.assertEqual(ask(kind, "SELECT STATUS FROM log_runs"), ["stop"])

    def test_a_job_logs_its_entries_and_passes_its_id(self):
        for kind in filter(PORTS.get, PORTS):
            self.make_log_tables(kind)
            self.write(
                "main.ktr",
                transformation(
                    ("SystemInfo", table(name="a", type="job batch ID")), script("writeToLog('m', 'job ' + a)")
                ),
            )
            logs = (
                connection("db", kind)
                + log_table("job", "log_jobs")
                + log_table("jobentry", "log_entries")
                + tags(pass_batchid="Y")
            )
            self.write(
                "main.kjb", job(("TRANS", tags(filename="main.ktr")), ("FILE_EXISTS", tags(filename="none")), more=logs)
            )
            self.assertIn("job 0", self.call(KITCHEN, "-file=main.kjb", status=1))
            ask(kind, "DELETE FROM log_entries")
            log = self.call(KITCHEN, "-file=main.kjb", status=1)
            self.assertIn("job 1", log)
            self.assertNotIn("log table", log)
            self.assertEqual(
                ask(kind, "SELECT ID_JOB, JOBNAME, STATUS FROM log_jobs ORDER BY 1"), ["0\tmain\tend", "1\tmain\tend"]
            )
            self.assertEqual(
                ask(kind, f"SELECT STEPNAME, {RESULT[kind]} FROM log_entries ORDER BY 1"), ["e0\tY", "e1\tY", "e2\tN"]
            )
            ask(kind, "DROP TABLE log_jobs")
            self.assertIn("The log table “log_jobs”", self.call(KITCHEN, "-file=main.kjb", status=1))

    def test_start_repeats_after_its_interval_until_it_is_stopped(self):
        text = job(("WRITE_TO_LOG", tags(logmessage="round", loglevel="Basic")))
        self.write(
            "main.kjb", text.replace("<start>", tags(repeat="Y", schedulerType=1, intervalSeconds=1) + "<start>")
        )
        with subprocess.Popen(
            [KITCHEN, "-file=main.kjb"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **self.place
        ) as process:
            events = (word for line in process.stdout for word in ("Waiting for 1", "round") if word in line)
            self.assertEqual([next(events) for _ in range(3)], ["Waiting for 1", "round", "Waiting for 1"])
            process.terminate()
            self.assertEqual(process.wait(30), 1)


main()
