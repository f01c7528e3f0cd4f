"""The fast ways into PostgreSQL give what going row by row gives."""

import random
import unittest

from jobs import PORTS, ask, connection, tags, transformation
from running import RunningTest, rows
from tap import main

KIND = "POSTGRESQL"
TIME = "yyyy-MM-dd HH:mm:ss.SSS"
EDGES = {
    ("numeric", "BigNumber", ""): ["0", "-0.5", "0.00001", "10000", "-12345678.000100", "9" * 70, None],
    ("numeric(9, 2)", "Number", "0.###"): ["0.005", "-1.005", "9999999.99", "100", None],
    ("numeric", "Number", "0.###"): ["0", "-0.0001", "0.00001", "10000", "12.5", "99999999.9999", "100000000.25"],
    ("numeric", "Integer", "#"): ["0", "-9223372036854775808", "10000"],
    ("smallint", "Integer", "#"): ["-32768", "32767", "32768", "7"],
    ("integer", "Integer", "#"): ["-2147483648", "2147483648", "7"],
    ("float8", "Number", "0.###"): ["-0.1", "1234.5"],
    ("date", "Date", TIME): ["1999-12-31 23:59:59.999", "2000-01-01 00:00:00.000", "1500-03-01 00:00:00.000"],
    ("timestamp", "Date", TIME): ["1969-12-31 23:59:59.999", "1988-07-01 12:00:00.000", "9999-12-31 00:00:00.000"],
    ("timestamptz", "Date", TIME): ["1988-07-01 12:00:00.000", "2026-01-01 00:00:00.001"],
    ("varchar(3)", "String", ""): ["北京市", "a\\\t", "long"],
}


@unittest.skipUnless(PORTS[KIND], "Run this through build-aux/with-servers")
class PostgreSQL(RunningTest):
    def load(self, source, step):
        """Refused rows go down an error hop."""
        handling = tags(source_step="s1", target_step="s2", is_enabled="Y")
        more = connection("db", KIND) + f"<step_error_handling><error>{handling}</error></step_error_handling>"
        self.write("main.ktr", transformation(source, step, ("Dummy", ""), more=more))
        self.assert_succeeded(self.call("LADLE_PAN", "-file=main.ktr"))

    def test_binary_copy_stores_what_insert_stores(self):
        for (column, kind, mask), values in EDGES.items():
            ask(
                KIND,
                f"DROP TABLE IF EXISTS copied, inserted; CREATE TABLE copied (v {column}); CREATE TABLE inserted (LIKE copied)",
            )
            source = rows(*({"v": (value or "", kind, mask)} for value in values))
            self.load(source, ("TableOutput", tags(connection="db", table="copied", commit=1000, use_batch="Y")))
            self.environment["LADLE_BATCH_ROWS"] = "1"
            key = f"<key>{tags(name='v', field='v', condition='=')}</key><value>{tags(name='v', rename='v')}</value>"
            self.load(
                source,
                ("InsertUpdate", tags(connection="db", commit=0) + f"<lookup>{tags(table='inserted')}{key}</lookup>"),
            )
            del self.environment["LADLE_BATCH_ROWS"]
            stored = [ask(KIND, f"SELECT v FROM {name} ORDER BY v") for name in ("copied", "inserted")]
            self.assertEqual(stored[0], stored[1], column)
            self.assertGreaterEqual(len(stored[0]), len(values) - 1, column)

    def test_fast_data_dump_writes_dates_as_kettle_does(self):
        sql = "SELECT DATE '2026-01-02', TIMESTAMP '2026-01-01 01:00:00.123450'"
        write = "TextFileOutput", tags(separator=";", header="N") + f"<file>{tags(name='out', fast_dump='Y')}</file>"
        read = "TableInput", tags(connection="db", sql=sql)
        flag = f"<attribute>{tags(code='SUPPORTS_TIMESTAMP_DATA_TYPE', attribute='Y')}</attribute>"
        database = connection("db", KIND).replace("</connection>", f"<attributes>{flag}</attributes></connection>")
        self.write("main.ktr", transformation(read, write, more=database))
        self.assert_succeeded(self.call("LADLE_PAN", "-file=main.ktr"))
        self.assertEqual((self.folder / "out").read_text(), "2026-01-02 00:00:00.0;2026-01-01 01:00:00.12345\n")

    def test_many_updates_at_once_keep_their_order(self):
        draw = random.Random(1)
        expected = {key: 0 for key in range(0, 3000, 2)}
        changes = [{"k": draw.randrange(3000), "v": draw.choice([0, 1, 2, None])} for _ in range(4000)]
        changes[0]["v"] = 1
        expected.update((change["k"], change["v"]) for change in changes)
        ask(KIND, "DROP TABLE IF EXISTS kept; CREATE TABLE kept AS SELECT generate_series(0, 2998, 2) AS k, 0 AS v")
        columns = "".join(
            f"<value>{tags(name=name, rename=name, update=update)}</value>" for name, update in ["kN", "vY"]
        )
        lookup = f"<lookup>{tags(table='kept')}<key>{tags(name='k', field='k', condition='=')}</key>{columns}</lookup>"
        self.load(rows(*changes), ("InsertUpdate", tags(connection="db", commit=500) + lookup))
        lines = [f"{key}\t{'' if value is None else value}" for key, value in sorted(expected.items())]
        self.assertEqual(ask(KIND, "SELECT k, v FROM kept ORDER BY k"), lines)


main()
