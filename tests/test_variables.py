"""The KETTLE_* variables, and the lines of the log that operators look for."""

import sqlite3
import unittest
from contextlib import closing

import tap
from jobs import PORTS, connection, job, numbers, table, tags, transformation
from running import RunningTest, listed, rows

LOG_COLUMNS = "ID_BATCH, TRANSNAME, STATUS, ERRORS, ENDDATE, DEPDATE, LOGDATE"
OTHER_COLUMNS = (
    "CHANNEL_ID, LINES_READ, LINES_WRITTEN, LINES_UPDATED, LINES_INPUT, LINES_OUTPUT, LINES_REJECTED, STARTDATE,"
    " REPLAYDATE, LOG_FIELD"
)
SQLITE = f"<connection>{tags(name='db', type='SQLITE', database='log.db')}</connection>"


def set_variables(*names):
    return "SetVariable", table(*({"field_name": name, "variable_name": name.upper()} for name in names))


class VariablesTest(RunningTest):
    def set(self, **properties):
        self.write("kettle.properties", "".join(f"KETTLE_{name}={value}\n" for name, value in properties.items()))

    def sql(self, text):
        with closing(sqlite3.connect(self.folder / "log.db")) as database:
            return database.execute(text).fetchall()

    def run_logged(self):
        self.write("main.ktr", transformation(*numbers(1), more=SQLITE))
        return self.call("LADLE_PAN", "-file=main.ktr")

    def test_host_name(self):
        self.set(SYSTEM_HOSTNAME="etl-1")
        facts = table({"name": "a", "type": "Hostname"}, {"name": "b", "type": "Hostname real"})
        self.assertEqual(self.output(("SystemInfo", facts)), [["etl-1", "etl-1"]])

    def test_hour_of_a_field_with_a_zone(self):
        meta = tags(name="d", type="Date", date_format_timezone="UTC")
        hour = tags(field_name="h", calc_type="HOUR_OF_DAY", field_a="d", value_type="Integer", conversion_mask="0")
        steps = (
            rows(d=("2024-01-01 12", "Date", "yyyy-MM-dd HH")),
            ("SelectValues", f"<fields><meta>{meta}</meta></fields>"),
            ("Calculator", f"<calculation>{hour}</calculation>"),
        )
        self.assertEqual(self.output(*steps)[0][1], "4")
        self.set(COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION="true")
        self.assertEqual(self.output(*steps)[0][1], "12")

    def test_missing_files_count_as_errors_on_request(self):
        entries = ("FILES_EXIST", table(name="gone")), ("WRITE_TO_LOG", tags(loglevel="Basic", logmessage="x"))
        self.write("main.kjb", job(*entries, on_false=[(1, 2)]))
        self.assert_succeeded(self.call("LADLE_KITCHEN", "-file=main.kjb"))
        self.set(COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES="Y")
        self.assert_failed(self.call("LADLE_KITCHEN", "-file=main.kjb"), "Finished with errors")

    def test_a_step_sets_the_exit_code(self):
        code = ("SetVariable", table(field_name="n", variable_name="KETTLE_TRANS_PAN_JVM_EXIT_CODE"))
        self.assertEqual(self.pan(rows(n="42"), code, ("Abort", tags(row_threshold=0))).returncode, 42)

    def test_a_row_that_the_log_table_refuses(self):
        self.sql(f"CREATE TABLE runs ({LOG_COLUMNS})")
        self.set(TRANS_LOG_DB="db", TRANS_LOG_TABLE="runs")
        result = self.run_logged()
        self.assert_succeeded(result)
        self.assertIn("The log table “runs”", result.stderr)
        self.set(TRANS_LOG_DB="db", TRANS_LOG_TABLE="runs", FAIL_ON_LOGGING_ERROR="Y")
        self.assert_failed(self.run_logged(), "The log table “runs”")

    def test_lines_in_the_log_table(self):
        self.sql(f"CREATE TABLE runs ({LOG_COLUMNS}, {OTHER_COLUMNS})")
        for limit in {"LOG_SIZE_LIMIT": 1}, {"MAX_LOG_SIZE_IN_LINES": 2}:
            self.set(TRANS_LOG_DB="db", TRANS_LOG_TABLE="runs", **limit)
            self.assert_succeeded(self.run_logged())
        logs = self.sql("SELECT LOG_FIELD FROM runs ORDER BY ID_BATCH")
        self.assertEqual([log.count("\n") for (log,) in logs], [1, 2])

    @unittest.skipUnless(PORTS["POSTGRESQL"], "No PostgreSQL")
    def test_the_seed_of_passwords(self):
        self.set(TWO_WAY_PASSWORD_ENCODER_SEED=1)
        stored = f"Encrypted {int.from_bytes(b'ladle-secret', 'big') ^ 1:x}"
        login = connection("db", "POSTGRESQL").replace("ladle-secret", stored)
        self.write("main.ktr", transformation(("TableInput", tags(connection="db", sql="SELECT 1")), more=login))
        self.assert_succeeded(self.call("LADLE_PAN", "-file=main.ktr"))

    def test_what_cannot_be_honoured_is_refused(self):
        self.set(PASSWORD_ENCODER_PLUGIN="Kettle", COMPATIBILITY_USE_JDBC_METADATA="true")
        self.assert_succeeded(self.pan(rows(a=1)))
        self.assert_failed(self.pan(rows(a=1), ("TableExists", "")), "KETTLE_COMPATIBILITY_USE_JDBC_METADATA")
        self.set(PASSWORD_ENCODER_PLUGIN="AES")
        self.assert_failed(self.pan(rows(a=1)), "KETTLE_PASSWORD_ENCODER_PLUGIN")
        self.assert_failed(self.kitchen(("SUCCESS", "")), "KETTLE_PASSWORD_ENCODER_PLUGIN")

    def test_the_log_shows_values_but_no_password(self):
        self.set(PASSWORD="ladle-secret")
        hidden = {
            "db_pwd": "hidden1",
            "api_key": "hidden2",
            "stored": "Encrypted hidden3",
            "url": "sftp://me:hidden4@host/",
            "jdbc": "jdbc:x://host/db?user=me&password=hidden5",
            "command": "-pladle-secret",
        }
        log = self.pan(rows(day="2024-03-09", **hidden), set_variables("day", *hidden)).stdout
        self.assertIn("s1.0 - Set variable DAY to value [2024-03-09]", log)
        self.assertEqual(log.count("to value [******]"), len(hidden))
        self.assertNotIn("hidden", log)

    def test_the_log_names_the_transformation_and_shows_progress(self):
        write = ("TextFileOutput", tags(header="N") + listed("output"))
        self.write("main.ktr", transformation(*numbers(25), write, info=tags(feedback_size=10)))
        log = self.call("LADLE_PAN", "-file=main.ktr").stdout
        self.assertIn("inner - Dispatching started for transformation [inner]", log)
        self.assertIn("s2.0 - linenr 20", log)
        self.assertIn("inner - Step s2.0 ended successfully, processed 25 lines.", log)
        self.assertIn("Pan - Finished!", log)


if __name__ == "__main__":
    tap.main()
