"""Whatever ends a run, each row is in its target, in the error output, or rolled back."""

import gzip
import os
import signal
import subprocess
import time
import uuid

import openpyxl
import tap
from jobs import PORTS, ask, connection, numbers, script, table, tags, transformation
from running import RunningTest, listed

DUMMY = ("Dummy", "")
SORT = ("SortRows", table(name="n", ascending="Y"))
OTHER_LOG_FIELDS = """ID_BATCH TRANSNAME LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED
    ERRORS STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE LOG_FIELD""".split()
SLOW_TRIGGER = """
    CREATE FUNCTION {0}_wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.001); RETURN NEW; END';
    CREATE TRIGGER wait BEFORE INSERT ON {0} FOR EACH ROW EXECUTE FUNCTION {0}_wait()"""


def error_hop(source, target, **more):
    handling = tags(source_step=f"s{source}", target_step=f"s{target}", is_enabled="Y", **more)
    return f"<error>{handling}</error>"


def text_file(name="rejects", **options):
    return "TextFileOutput", tags(**{"separator": ";", "header": "N", "format": "UNIX", **options}) + listed(name)


def abort(option, threshold=0):
    return "Abort", tags(abort_option=option, row_threshold=threshold)


def delay(milliseconds):
    return "Delay", tags(timeout=milliseconds, scaletime="milliseconds")


def failing_at(number):
    return script(f"if (n == {number}) throw 'row {number} is fatal';")


class Flows(RunningTest):
    """The steps s0 and s1 make the numbers; those that a test gives start with s2."""

    kind = "POSTGRESQL"

    def setUp(self):
        super().setUp()
        if PORTS[self.kind] is None:
            self.skipTest("no server")

    def create(self, columns="n bigint"):
        name = "t" + uuid.uuid4().hex
        ask(self.kind, f"CREATE TABLE {name} ({columns})")
        self.addCleanup(ask, self.kind, f"DROP TABLE {name}")
        return name

    def create_picky(self):
        return self.create("n bigint, CHECK (n % 100 <> 5)")

    def stored(self, name):
        return [int(n) for n in ask(self.kind, f"SELECT n FROM {name} ORDER BY n")]

    def lines(self, name="rejects"):
        return [int(line) for line in (self.folder / name).read_text().splitlines()]

    def insert(self, name, **options):
        return "TableOutput", tags(**{"connection": "db", "table": name, "commit": 1000, "use_batch": "Y", **options})

    def upsert(self, name, step="InsertUpdate", column="n", commit=1000):
        key = f"<key>{tags(name='n', field='n', condition='=')}</key><value>{tags(name=column, rename='n')}</value>"
        return step, tags(connection="db", commit=commit) + f"<lookup>{tags(table=name)}{key}</lookup>"

    def draw(self, count, *steps, hops=None, errors=(), info=""):
        more = connection("db", self.kind) + f"<step_error_handling>{''.join(errors)}</step_error_handling>"
        ways = hops and [(0, 1), (1, 2), *hops]
        self.write("main.ktr", transformation(*numbers(count), *steps, hops=ways, more=more, info=info))

    def run_flow(self, *arguments, **options):
        self.draw(*arguments, **options)
        return self.call("LADLE_PAN", "-file=main.ktr")

    def interrupt(self, is_due, number=signal.SIGINT):
        """Runs what was drawn, and signals it. Returns the log."""
        command = [os.environ["LADLE_PAN"], "-file=main.ktr"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes) as process:
            while not is_due():
                self.assertIsNone(process.poll())
                time.sleep(0.05)
            process.send_signal(number)
            log = process.communicate(timeout=100)[0]
        self.assertNotEqual(process.returncode, 0)
        return log

    def assert_accounted_for(self, target, rejects):
        kept = self.stored(target)
        self.assertTrue(kept)
        self.assertEqual(sorted(kept + [n for n in rejects if n < kept[-1]]), list(range(1, kept[-1] + 1)))


class Endings(Flows):
    def test_rejects_are_stored_when_a_later_row_fails(self):
        for writer in self.insert, self.upsert:
            with self.subTest(writer=writer.__name__):
                target = self.create_picky()
                result = self.run_flow(9000, failing_at(2500), writer(target), text_file(), errors=[error_hop(3, 4)])
                self.assert_failed(result, "row 2500 is fatal")
                self.assertEqual(self.lines(), list(range(5, 2500, 100)))
                self.assert_accounted_for(target, self.lines())
                self.assertIn(len(self.stored(target)), (1980, 2000))

    def test_an_error_table_is_committed_when_the_run_fails(self):
        target, errors = self.create_picky(), self.create()
        steps = failing_at(2500), self.insert(target), self.insert(errors)
        self.assert_failed(self.run_flow(9000, *steps, errors=[error_hop(3, 4)]))
        self.assertEqual(self.stored(errors), list(range(5, 2500, 100)))

    def test_no_commit_passes_a_reject_that_cannot_be_stored(self):
        target, errors = self.create_picky(), self.create("n bigint, CHECK (n <> 2105)")
        result = self.run_flow(9000, self.insert(target), self.insert(errors), errors=[error_hop(2, 3)])
        self.assert_failed(result, "s3.0")
        self.assertEqual(self.stored(target)[-1], 2000)
        self.assert_accounted_for(target, self.stored(errors))

    def test_an_error_hop_to_abort_stops_at_the_row(self):
        for writer in self.insert, self.upsert:
            for option, status, n_kept in ("ABORT_WITH_ERROR", 1, 0), ("ABORT", 0, 4):
                with self.subTest(writer=writer.__name__, option=option):
                    target, errors = self.create_picky(), self.create()
                    steps = writer(target), self.insert(errors), text_file(), abort(option)
                    result = self.run_flow(1000000, *steps, errors=[error_hop(2, 3)])
                    self.assertEqual(result.returncode, status, result.stderr)
                    self.assertEqual(self.stored(target), list(range(1, n_kept + 1)))
                    self.assertEqual((self.stored(errors), self.lines()), ([5], [5]))

    def test_abort_without_an_error_commits_a_transaction_of_all_steps(self):
        target = self.create_picky()
        query = "SELECT a.n + 1000 * b.n AS n FROM {0} a, {0} b ORDER BY 1".format(self.create_filled(0, 999))
        steps = ("TableInput", tags(connection="db", sql=query)), self.insert(target), abort("ABORT", 2)
        more = connection("db", self.kind) + f"<step_error_handling>{error_hop(1, 2)}</step_error_handling>"
        self.write("main.ktr", transformation(*steps, more=more, info=tags(unique_connections="Y")))
        self.assert_succeeded(self.call("LADLE_PAN", "-file=main.ktr"))
        self.assertEqual(self.stored(target), [n for n in range(205) if n % 100 != 5])

    def create_filled(self, first, last):
        name = self.create()
        ask(self.kind, f"INSERT INTO {name} VALUES " + ", ".join(f"({n})" for n in range(first, last + 1)))
        return name

    def test_a_refused_row_uses_up_no_number_of_another(self):
        target = self.create("id serial, n bigint, CHECK (n % 100 <> 5)")
        self.assert_succeeded(self.run_flow(3000, self.insert(target), DUMMY, errors=[error_hop(2, 3)]))
        count, highest = ask(self.kind, f"SELECT count(*), max(id) FROM {target}")[0].split()
        self.assertEqual(count, "2970")
        self.assertEqual(highest, "3000" if self.kind == "POSTGRESQL" else "2970")

    def test_numbers_have_no_gap_after_a_failed_load(self):
        target = self.create("id serial, n bigint, CHECK (n <> 7500)")
        self.assert_failed(self.run_flow(20000, self.insert(target)))
        self.assertEqual(ask(self.kind, f"SELECT count(*), max(id) FROM {target}"), ["7000\t7000"])

    def test_copies_empty_the_table_once_and_first(self):
        for commit in 0, 1000:
            with self.subTest(commit=commit):
                target = self.create_filled(-5, -1)
                self.assert_succeeded(self.run_flow(50000, self.insert(target, truncate="Y", copies=4, commit=commit)))
                self.assertEqual(self.stored(target), list(range(1, 50001)))

    def test_an_update_of_what_could_not_be_inserted_does_not_hold_up_the_commit(self):
        target = self.create("n bigint PRIMARY KEY, m bigint")
        ask(self.kind, f"INSERT INTO {target} VALUES (7, 0), (1500, 0)")
        steps = self.insert(target), self.upsert(target, "Update", "m")
        self.assert_succeeded(self.run_flow(3000, *steps, errors=[error_hop(2, 3)]))
        self.assertEqual(ask(self.kind, f"SELECT count(*), sum(m) FROM {target}"), ["3000\t1507"])


class EndingsOnMariaDB(Endings):
    kind = "MYSQL"

    def test_a_table_without_rollback_gets_no_row_after_the_limit_of_rejects(self):
        target = self.create_picky()
        ask(self.kind, f"ALTER TABLE {target} ENGINE = MyISAM")
        result = self.run_flow(3000, self.insert(target), text_file(), errors=[error_hop(2, 3, max_errors=1)])
        self.assert_failed(result, "limit of 1")
        self.assertEqual(self.stored(target), [n for n in range(1, 105) if n != 5])


class Signals(Flows):
    def start_slow_load(self, *branch):
        target = self.create_picky()
        ask(self.kind, SLOW_TRIGGER.format(target))
        self.draw(1000000, self.insert(target, commit=100), *branch, errors=[error_hop(2, 3)])
        return target

    def test_each_reject_has_its_line_after_a_signal(self):
        target = self.start_slow_load(text_file())
        log = self.interrupt(lambda: len(self.stored(target)) > 300)
        self.assert_accounted_for(target, self.lines())
        self.assertRegex(log, rf"s2\.0 - Finished processing .* E={len(self.lines())}\)")

    def test_a_slow_error_branch_is_never_behind_a_commit_even_after_a_kill(self):
        errors = self.create()
        target = self.start_slow_load(delay(300), text_file(), self.insert(errors))
        self.interrupt(lambda: len(self.stored(target)) > 300, signal.SIGKILL)
        self.assert_accounted_for(target, self.lines())
        self.assert_accounted_for(target, self.stored(errors))

    def test_sorted_and_packed_rejects_are_completed_after_a_signal(self):
        workbook = "TypeExitExcelWriterStep", tags(header="N") + f"<file>{tags(name='book', extention='xlsx')}</file>"
        target = self.start_slow_load(SORT, text_file(compression="GZip"), workbook)
        self.interrupt(lambda: len(self.stored(target)) > 300, signal.SIGTERM)
        self.assert_accounted_for(target, map(int, gzip.decompress((self.folder / "rejects.gz").read_bytes()).split()))
        self.assert_accounted_for(
            target, [n for (n,) in openpyxl.load_workbook(self.folder / "book.xlsx").active.values]
        )

    def test_a_signal_ends_a_run_whose_error_table_hangs(self):
        target, errors = self.create_picky(), self.create()
        ask(self.kind, SLOW_TRIGGER.format(errors).replace("0.001", "1000"))
        self.draw(5000, self.insert(target), self.insert(errors), errors=[error_hop(2, 3)])
        hangs = f"SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%{errors}%'"
        self.assertIn("are not stored", self.interrupt(lambda: ask(self.kind, hangs)))
        self.assertEqual(self.stored(target), [])

    def test_a_signal_ends_a_run_whose_log_table_hangs(self):
        log = self.create("channel_id text, status text")
        ask(self.kind, SLOW_TRIGGER.format(log).replace("0.001", "1000").replace("INSERT", "UPDATE"))
        fields = "".join(f"<field>{tags(id=name, enabled='Y', name=name)}</field>" for name in ("CHANNEL_ID", "STATUS"))
        fields += "".join(f"<field>{tags(id=name, enabled='N')}</field>" for name in OTHER_LOG_FIELDS)
        settings = f"<log><trans-log-table>{tags(connection='db', table=log)}{fields}</trans-log-table></log>"
        self.draw(1, delay(3600000), info=settings)
        self.assertIn(log, self.interrupt(lambda: ask(self.kind, f"SELECT 1 FROM {log}")))
        self.assertEqual(ask(self.kind, f"SELECT status FROM {log}"), ["start"])


class MergeKeys(Flows):
    kind = "MYSQL"

    def test_numbers_that_are_equal_only_as_booleans_are_not_one_key(self):
        name = self.create("n tinyint(1)")
        ask(self.kind, f"INSERT INTO {name} VALUES (1), (2)")
        inputs = [("TableInput", tags(connection="db", sql=f"SELECT n FROM {name} WHERE n = {n}")) for n in (1, 2)]
        merge = "MergeRows", tags(reference="s0", compare="s1", flag_field="flag") + "<keys><key>n</key></keys>"
        self.write("main.ktr", transformation(*inputs, merge, hops=[(0, 2), (1, 2)], more=connection("db", self.kind)))
        self.assert_failed(self.call("LADLE_PAN", "-file=main.ktr"), "“n”", "tinyInt1isBit=false")


class Shapes(Flows):
    def test_rejects_of_an_earlier_step_are_stored_before_the_commit_too(self):
        target = self.create()
        steps = script("if (n % 100 == 5) throw 'bad';"), self.insert(target), text_file("/dev/full")
        result = self.run_flow(9000, *steps, hops=[(2, 3), (2, 4)], errors=[error_hop(2, 4)])
        self.assert_failed(result, "/dev/full")
        self.assertEqual(self.stored(target), [])

    def test_a_slow_error_branch_runs_to_its_end_after_a_failure(self):
        steps = failing_at(900), self.insert(self.create_picky()), delay(250), text_file()
        self.assert_failed(self.run_flow(9000, *steps, errors=[error_hop(3, 4)]))
        self.assertEqual(self.lines(), list(range(5, 900, 100)))

    def test_a_slow_step_of_the_main_flow_ends_with_the_failure(self):
        self.assert_failed(self.run_flow(9000, failing_at(900), delay(3600000), DUMMY), "row 900 is fatal")

    def test_a_failure_does_not_pass_for_an_empty_error_hop(self):
        steps = failing_at(900), self.insert(self.create()), ("DetectEmptyStream", ""), text_file("all well")
        self.assert_failed(self.run_flow(9000, *steps, errors=[error_hop(3, 4)]))
        self.assertEqual((self.folder / "all well").read_text(), "")

    def test_mended_rows_that_rejoin_the_flow_do_not_commit_a_failed_load(self):
        target = self.create()
        ask(self.kind, f"INSERT INTO {target} VALUES (-1)")
        steps = failing_at(5000), script("if (n % 100 == 5) throw 'bad';"), DUMMY
        load = self.insert(target, truncate="Y", commit=0)
        hops = [(2, 3), (3, 4), (3, 5), (4, 5)]
        self.assert_failed(self.run_flow(9000, *steps, load, hops=hops, errors=[error_hop(3, 4)]))
        self.assertEqual(self.stored(target), [-1])

    def test_an_error_branch_that_waits_for_the_load_does_not_hang_it(self):
        target = self.create_picky()
        block = "BlockUntilStepsFinish", f"<steps><step>{tags(name='s2', CopyNr=0)}</step></steps>"
        self.assert_succeeded(self.run_flow(3000, self.insert(target), block, text_file(), errors=[error_hop(2, 3)]))
        self.assertEqual(self.lines(), list(range(5, 3000, 100)))
        self.assertEqual(len(self.stored(target)), 2970)

    def test_abort_without_an_error_completes_the_files(self):
        workbook = "TypeExitExcelWriterStep", tags(header="N") + f"<file>{tags(name='book', extention='xlsx')}</file>"
        self.assert_succeeded(self.run_flow(1000000, workbook, abort("ABORT", 9), SORT, text_file("sorted")))
        cells = [n for (n,) in openpyxl.load_workbook(self.folder / "book.xlsx").active.values]
        self.assertGreaterEqual(len(cells), 10)
        self.assertEqual(cells, list(range(1, len(cells) + 1)))
        self.assertEqual(self.lines("sorted"), [])

    def test_a_workbook_keeps_the_rejects_before_one_that_does_not_fit(self):
        target = self.create("n bigint CHECK (n % 100 <> 5), t text")
        texts = script("var t = new Array(n == 2105 ? 40000 : 2).join('x');", t="String")
        workbook = "TypeExitExcelWriterStep", tags(header="N") + f"<file>{tags(name='book', extention='xlsx')}</file>"
        result = self.run_flow(9000, texts, self.insert(target), workbook, errors=[error_hop(3, 4)])
        self.assert_failed(result, "32767")
        self.assert_accounted_for(
            target, [n for n, _ in openpyxl.load_workbook(self.folder / "book.xlsx").active.values]
        )

    def test_copies_that_write_one_text_file_keep_all_lines(self):
        late = "TextFileOutput", text_file(copies=4)[1].replace(
            "<file>", "<file>" + tags(do_not_open_new_file_init="Y")
        )
        for step in text_file(copies=4), late:
            self.assert_succeeded(self.run_flow(50000, step))
            self.assertEqual(sorted(self.lines()), list(range(1, 50001)))

    def test_copies_that_write_one_workbook_are_refused(self):
        workbook = "TypeExitExcelWriterStep", tags(copies=2) + f"<file>{tags(name='book', extention='xlsx')}</file>"
        self.assert_failed(self.run_flow(10, workbook), "overwrite each other", "book.xlsx")

    def test_a_hop_takes_as_many_rows_as_the_file_says(self):
        target = self.create("n bigint PRIMARY KEY, m bigint, o bigint")
        ask(
            self.kind,
            f"INSERT INTO {target} SELECT n, n * (n > 1)::int, n * (n > 1)::int FROM generate_series(1, 25000) n",
        )
        steps = self.upsert(target, column="m"), self.upsert(target, "Update", "o")
        self.assert_succeeded(self.run_flow(25000, *steps, info=tags(size_rowset=30000)))
        self.assertEqual(ask(self.kind, f"SELECT count(*) FROM {target} WHERE m = n AND o = n"), ["25000"])


if __name__ == "__main__":
    tap.main()
