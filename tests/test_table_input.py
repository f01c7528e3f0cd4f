"""The "?" marks of a Table input, and the step that gives their values."""

import os
import sqlite3
import unittest
from contextlib import closing

from jobs import connection, tags, transformation
from running import RunningTest, rows
from tap import main

SQLITE = f"<connection>{tags(name='db', type='SQLITE', database='shop.db')}</connection>"
EMPTYING = "ExecSQL", tags(connection="db", sql="DELETE FROM target")


def query(sql, **more):
    return "TableInput", tags(connection="db", sql=sql, **more)


class Marks(RunningTest):
    def ask(self, sql):
        with closing(sqlite3.connect(self.folder / "shop.db", isolation_level=None)) as database:
            return database.execute(sql).fetchall()

    def reload(self, reading):
        self.ask("DROP TABLE IF EXISTS target")
        self.ask("CREATE TABLE target AS SELECT 99 AS id")
        writing = "TableOutput", tags(connection="db", table="target", commit=100)
        self.write("main.ktr", transformation(EMPTYING, reading, writing, more=SQLITE))
        return self.call("LADLE_PAN", "-file=main.ktr")

    def check(self, *steps, more=SQLITE):
        self.ask("SELECT 1")
        self.write("main.ktr", transformation(*steps, more=more))
        return self.call("LADLE_PAN", "-check", "-file=main.ktr").stdout

    def test_a_hop_that_gives_no_values(self):
        self.assert_succeeded(self.reload(query("SELECT 1 AS id")))
        self.assertEqual(self.ask("SELECT id FROM target"), [(1,)])

    def test_a_query_that_can_only_fail_deletes_nothing(self):
        for reading, mention in (
            (query("SELECT 1 AS id", lookup="s0"), "the SQL has no “?”"),
            (query("SELECT ? AS id"), "no step is chosen"),
        ):
            with self.subTest(mention):
                self.assert_failed(self.reload(reading), mention)
                self.assertEqual(self.ask("SELECT id FROM target"), [(99,)])

    def test_marks_are_counted_against_fields(self):
        pair = rows(a="1", b="2")
        self.assertIn("is 3, but", self.check(pair, query("SELECT ?, ?, ?", lookup="s0")))
        self.assertIn("is 4, but", self.check(pair, query("SELECT ?, ?, ?, ?", lookup="s0", execute_each_row="Y")))
        self.assertIn("is 1, but", self.check(EMPTYING, query("SELECT ?", lookup="s0")))
        self.assertIn("never runs", self.check(query("SELECT 1", execute_each_row="Y")))
        self.assertEqual(self.check(pair, query("SELECT ?, ?, ?, ?, '?' -- ?", lookup="s0")), "")
        self.assertNotIn("“?”", self.check(pair, query("SELECT ${LATER}", lookup="s0", variables_active="Y")))

    @unittest.skipUnless("LADLE_TEST_POSTGRESQL_PORT" in os.environ, "needs PostgreSQL")
    def test_the_operator_of_postgresql_is_no_mark(self):
        server = connection("db", "POSTGRESQL")
        sql = """SELECT 1 / (j ? 'a' AND j ?? 'a' AND j /**/ ?| '{a}' AND j @? '$.a')::int
                 FROM (SELECT '{"a": 1}'::jsonb AS j) AS t"""
        self.assertEqual(self.check(query(sql), more=server), "")
        self.assert_succeeded(self.call("LADLE_PAN", "-file=main.ktr"))
        for sql in "SELECT 1 WHERE 1 > ?", "SELECT 1 WHERE 'a' like\n?":
            self.assertIn("no step is chosen", self.check(query(sql), more=server))


main()
