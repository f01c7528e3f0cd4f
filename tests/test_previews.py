"""A preview keeps the settings of the SQL that runs on connecting, and none of its writes."""

import sqlite3
import unittest
from contextlib import closing

from jobs import PORTS, ask
from postgresql_case import PostgreSQLTest, read
from tap import main


class ConnectingSql(PostgreSQLTest):
    def preview(self, sql, **settings):
        return self.succeed(read(sql), ("Dummy", ""), flags=["-preview=s1"], **settings).stdout

    def test_postgresql(self):
        self.ask("CREATE TABLE audit (what text); CREATE TABLE other.t AS SELECT 'found' AS v")
        self.ask("CREATE FUNCTION sign_in() RETURNS int LANGUAGE sql AS 'INSERT INTO audit VALUES (2) RETURNING 1'")
        first_sql = """INSERT INTO audit VALUES (1); BEGIN; SELECT sign_in(); COMMIT; CREATE TABLE made (k int);
            CREATE TEMP TABLE own (v text); INSERT INTO own VALUES ('kept'); SET search_path = other"""
        self.assertIn("foundkept", self.preview("SELECT t.v || own.v FROM t, own", first_sql=first_sql))
        self.assertEqual(self.ask("SELECT count(*), to_regclass('made') FROM audit"), ["0\t"])
        self.succeed(read("TABLE t"), first_sql=first_sql)
        self.assertEqual(self.ask("SELECT count(*), to_regclass('made') FROM audit"), ["2\tmade"])

    @unittest.skipUnless(PORTS["MYSQL"], "Run this through build-aux/with-servers")
    def test_mariadb(self):
        name = self.database
        ask(
            "MYSQL",
            f"CREATE TABLE {name} (k int) ENGINE=MyISAM; CREATE PROCEDURE {name}() INSERT INTO {name} SET k = 2",
        )
        self.addCleanup(ask, "MYSQL", f"DROP TABLE {name}; DROP PROCEDURE {name}")
        first_sql = f"""INSERT INTO {name} VALUES (1); CALL {name}(); ALTER TABLE {name} ADD v int; SET @v = lower('SET');
            CREATE TEMPORARY TABLE own (v text); INSERT INTO own VALUES ('kept'); COMMIT"""
        settings = {"kind": "MARIADB", "port": PORTS["MYSQL"], "database": "ladle", "first_sql": first_sql}
        self.assertIn("setkept", self.preview("SELECT concat(@v, v) AS c FROM own", **settings))
        self.assertEqual(ask("MYSQL", f"SELECT count(*) FROM {name}; SHOW COLUMNS FROM {name} LIKE 'v'"), ["0"])

    def test_a_table_that_connecting_would_make_is_seen_but_not_made(self):
        first_sql = "CREATE TABLE IF NOT EXISTS made (v text); INSERT INTO made VALUES ('seen')"
        self.assertIn("\nseen", self.preview("SELECT v FROM made", first_sql=first_sql))
        self.assertEqual(self.ask("SELECT to_regclass('made') IS NULL"), ["t"])
        self.assertIn("\nseen", self.preview("SELECT v FROM made", kind="SQLITE", database="a.db", first_sql=first_sql))
        with closing(sqlite3.connect(self.folder / "a.db")) as database:
            self.assertEqual(database.execute("SELECT name FROM sqlite_master").fetchall(), [])

    def test_sqlite(self):
        with closing(sqlite3.connect(self.folder / "a.db")) as database:
            database.execute("CREATE TABLE audit (k int)")
            first_sql = """PRAGMA case_sensitive_like = ON; PRAGMA user_version = 7; INSERT INTO audit VALUES (1);
                WITH w AS (SELECT 2) INSERT INTO audit SELECT * FROM w; COMMIT"""
            sql = "SELECT CASE WHEN 'a' LIKE 'A' THEN 'lost' ELSE 'kept' END"
            self.assertIn("\nkept", self.preview(sql + " AS v", kind="SQLITE", database="a.db", first_sql=first_sql))
            self.assertEqual(database.execute("SELECT count(*) FROM audit").fetchone(), (0,))
            self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (0,))


main()
