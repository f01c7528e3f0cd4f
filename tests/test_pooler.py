"""Runs through PgBouncer in transaction mode, whose sessions serve one client after another."""

import getpass
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jobs import tags, transformation
from postgresql_case import PORT, PostgreSQLTest, execute, keyed, load, psql, read
from running import rows
from tap import main

SERIES = "SELECT g AS k, {} AS v FROM generate_series(1, {}) g"
STATE = """SELECT current_user, current_setting('search_path'), current_setting('TimeZone'),
    current_setting('DateStyle'), current_setting('extra_float_digits'), current_setting('statement_timeout'),
    current_setting('transaction_read_only'), current_setting('transaction_isolation'),
    current_setting('client_encoding'), current_setting('work_mem'),
    (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_cursors)"""


class PooledTest(PostgreSQLTest):
    """Has a pooler of its own, so that it can choose the size of the pool and inspect the sessions."""

    pool_size = 1

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, folder)
        folder.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            cls.port = probe.getsockname()[1]
        (folder / "users").write_text('"ladle" "ladle-secret"\n')
        (folder / "pooler.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={PORT}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {cls.port}\nunix_socket_dir =\nauth_type = plain\nauth_file = {folder}/users\n"
            f"pool_mode = transaction\ndefault_pool_size = {cls.pool_size}\nserver_round_robin = 1\n"
            "log_connections = 0\nlog_disconnections = 0\n"
        )
        as_other = ["--user=postgres"] if getpass.getuser() == "root" else []
        pooler = subprocess.Popen(["/usr/sbin/pgbouncer", *as_other, folder / "pooler.ini"], stderr=subprocess.PIPE)
        cls.addClassCleanup(pooler.communicate)
        cls.addClassCleanup(pooler.kill)
        if not any(b"process up" in line for line in pooler.stderr):
            raise AssertionError("PgBouncer did not start")

    def ask_pooler(self, sql):
        return psql(sql, self.database, self.port)


class OneSession(PooledTest):
    def test_insert_or_update_runs_twice(self):
        self.ask("CREATE TABLE t (k int PRIMARY KEY, v int)")
        for value, options in enumerate([{}, {}, {"prepareThreshold": 0}, {"prepareThreshold": 0}]):
            self.succeed(read(SERIES.format(value, 500)), keyed("InsertUpdate", "t"), **options)
            self.assertEqual(self.ask("SELECT count(*), min(v), max(v) FROM t"), [f"500\t{value}\t{value}"])

    def test_reader_gives_way_to_its_writer(self):
        self.ask("CREATE TABLE t (k int, v int)")
        self.succeed(read(SERIES.format(1, 150000)), load("t"))
        self.assertEqual(self.ask("SELECT count(DISTINCT k), count(*) FROM t"), ["150000\t150000"])

    def test_settings_hold_and_do_not_leak(self):
        before = self.ask_pooler(STATE)
        first_sql = """SET search_path TO other; SET SESSION work_mem = '6MB'; SET TIME ZONE 'Asia/Tokyo';
            SELECT set_config('statement_timeout', '1h', false) AS a, set_config('work_mem', upper('7mb'), false);
            SET NAMES 'LATIN1'; SET DateStyle = German;
            SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET ROLE pg_monitor"""
        names = ["search_path", "work_mem", "TimeZone", "statement_timeout", "transaction_isolation", "role"]
        asked = " || ' ' || ".join(f"current_setting('{name}')" for name in names)
        self.assertEqual(self.fetch(asked, first_sql=first_sql), "other 7MB Asia/Tokyo 1h repeatable read pg_monitor")
        self.assertEqual(self.ask_pooler(STATE), before)

    def test_options_hold_and_do_not_leak(self):
        before = self.ask_pooler(STATE)
        self.ask("CREATE TABLE other.t (k int, v int)")
        self.succeed(rows(k=1, v=1), load("t"), currentSchema="other")
        for step in load("t"), execute("DO $$BEGIN DELETE FROM other.t; END$$"), execute("DELETE FROM other.t"):
            self.assert_failed(self.flow(rows(k=2, v=2), step, readOnly="true", currentSchema="other"), "read-only")
        self.assertEqual(self.ask("TABLE other.t"), ["1\t1"])
        self.assertEqual(self.ask_pooler(STATE), before)

    def test_what_another_client_left_changes_no_value(self):
        self.ask_pooler("SET extra_float_digits = -10; SET bytea_output = escape; SET DateStyle = 'SQL, DMY'")
        self.addCleanup(self.ask_pooler, "RESET ALL")
        self.ask(r"CREATE TABLE a AS SELECT pi() AS f, '\x005c41ff'::bytea AS b, date '2020-03-04' AS d")
        self.ask("CREATE TABLE b (LIKE a)")
        self.succeed(read("TABLE a"), load("b"))
        self.assertEqual(self.ask("TABLE b"), self.ask("TABLE a"))

    def test_statements_that_shun_transactions(self):
        before = self.ask_pooler(STATE)
        self.ask("CREATE TABLE other.t (k int)")
        script = "VACUUM t; CREATE INDEX CONCURRENTLY ON t (k); DO $$BEGIN INSERT INTO t VALUES (1); COMMIT; END$$"
        self.succeed(execute(script), currentSchema="other")
        self.assertEqual(self.ask("TABLE other.t"), ["1"])
        self.assert_failed(self.flow(execute("VACUUM missing"), currentSchema="other"), "missing")
        self.assertEqual(self.ask_pooler(STATE), before)

    def test_script_with_transactions_of_its_own(self):
        self.ask("CREATE TABLE other.t (k int)")
        script = "BEGIN; INSERT INTO t VALUES (1); COMMIT; BEGIN; DELETE FROM t; ROLLBACK; INSERT INTO t VALUES (2)"
        for single in "YN":
            kind, body = execute(script)
            self.succeed((kind, body + tags(single_statement=single)), currentSchema="other")
        self.assertEqual(self.ask("SELECT k FROM other.t ORDER BY k"), ["1", "1", "2", "2"])

    def test_refusal_leaves_the_connection_usable(self):
        self.ask("CREATE TABLE t (k int PRIMARY KEY, v int CHECK (v <> 2))")
        handling = tags(source_step="s1", target_step="s2", is_enabled="Y")
        more = f"<step_error_handling><error>{handling}</error></step_error_handling>"
        for step in keyed("InsertUpdate", "t", commit=0), keyed("InsertUpdate", "t"), load("t"):
            self.ask("TRUNCATE t")
            self.succeed(read(SERIES.format("g", 3)), step, ("Dummy", ""), more=more)
            self.assertEqual(self.ask("SELECT k FROM t ORDER BY k"), ["1", "3"])

    def test_preview(self):
        self.ask("CREATE TABLE other.t AS SELECT 'found' AS v")
        result = self.succeed(
            read("TABLE t"), ("Dummy", ""), flags=["-preview=s1"], first_sql="SET search_path = other"
        )
        self.assertIn("found", result.stdout)


class SeveralSessions(PooledTest):
    pool_size = 3

    def test_clients_side_by_side(self):
        for client in range(4):
            self.ask(f"CREATE SCHEMA c{client}; CREATE TABLE c{client}.t (k int PRIMARY KEY, v int)")
            steps = read(SERIES.format(client, 20000)), keyed("InsertUpdate", "t", commit=1000)
            self.write(f"{client}.ktr", transformation(*steps, more=self.link(currentSchema=f"c{client}")))
        with ThreadPoolExecutor(4) as threads:
            for result in threads.map(lambda client: self.call("LADLE_PAN", f"-file={client}.ktr"), range(4)):
                self.assert_succeeded(result)
        for client in range(4):
            self.assertEqual(
                self.ask(f"SELECT count(*), min(v), max(v) FROM c{client}.t"), [f"20000\t{client}\t{client}"]
            )

    def test_lookups_and_changes(self):
        self.ask(f"CREATE TABLE other.t AS {SERIES.format(0, 300)}; CREATE TABLE other.found (k int, v int, w int)")
        self.ask("CREATE SEQUENCE other.s")
        key = f"<key>{tags(name='k', field='k', condition='=')}</key>"
        value = f"<value>{tags(name='v', rename='w', type='Integer')}</value>"
        lookup = "DBLookup", tags(connection="db") + f"<lookup>{tags(table='t')}{key}{value}</lookup>"
        parameter = f"<parameter><field>{tags(name='k', type='Integer')}</field></parameter>"
        join = "DBJoin", tags(connection="db", sql="SELECT v AS w FROM t WHERE k = ?") + parameter
        sequence = "Sequence", tags(valuename="w", use_database="Y", connection="db", seqname="s")
        self.succeed(read(SERIES.format("g", 300)), keyed("Update", "t", columns=["v"]), currentSchema="other")
        for step in lookup, join, sequence:
            self.succeed(read(SERIES.format("g", 300)), step, load("found"), currentSchema="other")
        self.succeed(read(SERIES.format(0, 299)), keyed("Delete", "t", columns=[]), currentSchema="other")
        self.assertEqual(self.ask("SELECT count(*) FROM other.found WHERE w = k"), ["900"])
        self.assertEqual(self.ask("TABLE other.t"), ["300\t300"])


main()
