"""Full disks, killed servers, silence and signals, for real. It needs servers of its own."""

import atexit
import contextlib
import hashlib
import os
import random
import resource
import select
import selectors
import signal
import socket
import subprocess
import threading
import time
import unittest
import zlib
from pathlib import Path

from jobs import LOGIN, PORTS, ask, numbers, table, tags, transformation
from running import RunningTest, listed, rows
from tap import main

PAN = os.environ["LADLE_PAN"]
ENDLESS = 10**8
SORT = "SortRows", table(name="n", ascending="N")
needs_servers = unittest.skipUnless(PORTS["POSTGRESQL"], "Run this through build-aux/with-servers")


def calculate(*functions):
    """A Calculator that applies each function to the field path."""
    calls = (tags(field_name=function, calc_type=function, field_a="path") for function in functions)
    return "Calculator", "".join(f"<calculation>{options}</calculation>" for options in calls)


class Relay(threading.Thread):
    """Passes one connection on to a port, until it is told to fall silent."""

    def __init__(self, port):
        super().__init__(daemon=True)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.target, self.is_silent, self.ends = self.listener.getsockname()[1], port, False, []
        self.start()

    def run(self):
        self.ends += [self.listener.accept()[0], socket.create_connection(("127.0.0.1", self.target))]
        with selectors.DefaultSelector() as selector:
            for end, other in zip(self.ends, self.ends[::-1]):
                selector.register(end, selectors.EVENT_READ, other)
            while not self.is_silent:
                for key, _ in selector.select(0.05):
                    key.data.sendall(key.fileobj.recv(65536))

    def close(self):
        self.is_silent = True
        self.join()
        for end in [self.listener, *self.ends]:
            end.close()


class FaultTest(RunningTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        self.environment["TMPDIR"] = self.temporary

    def start(self, *steps, more="", limit=None):
        self.write("main.ktr", transformation(*steps, more=more))
        restrict = (lambda: resource.setrlimit(limit[0], (limit[1],) * 2)) if limit else None
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        pan = subprocess.Popen(
            [PAN, "-file=main.ktr"], cwd=self.folder, env=self.environment, preexec_fn=restrict, **pipes
        )
        self.addCleanup(pan.__exit__, None, None, None)
        self.addCleanup(pan.kill)
        return pan

    def assert_fails_once(self, pan, mention):
        errors = pan.communicate(timeout=60)[1]
        self.assertEqual((pan.returncode, errors.count("ERROR (")), (1, 1), errors)
        self.assertIn(mention, errors)
        self.assertEqual(list(self.temporary.iterdir()), [])


class Machine(FaultTest):
    def test_a_full_disk_during_output(self):
        for kind in ["TextFileOutput", "CubeOutput", "XMLOutput"]:
            options = listed("/dev/full") + tags(xml_main_element="a", xml_repeat_element="b")
            self.assert_fails_once(self.start(*numbers(3), (kind, options)), "No space left")

    def test_a_full_disk_during_a_spill_or_a_save(self):
        self.environment["LADLE_MEMORY_MB"] = "1"
        self.assert_fails_once(
            self.start(*numbers(ENDLESS), SORT, limit=(resource.RLIMIT_FSIZE, 10000)), "temporary file"
        )
        self.write("book.xls", "old")
        self.assert_fails_once(
            self.start(*numbers(5000), ("ExcelOutput", listed("book.xls")), limit=(resource.RLIMIT_FSIZE, 10000)),
            "book.xls",
        )
        self.assertEqual([path.read_text() for path in self.folder.glob("*book*")], ["old"])

    def test_a_step_that_cannot_spill_fails_by_name(self):
        pan = self.start(*numbers(ENDLESS), ("UniqueRowsByHashSet", ""), limit=(resource.RLIMIT_DATA, 300 << 20))
        self.assert_fails_once(pan, "s2.0 - ERROR")

    def assert_ends_with(self, pan, mention):
        output, errors = pan.communicate(timeout=300)
        self.assertEqual(pan.returncode, 0, errors)
        self.assertIn(mention, output)

    def test_holders_spill_under_a_ulimit(self):
        count = 400000
        padding = "x" * 1000
        formula = tags(field_name="text", value_type="String", formula_string=f'n + "{padding}"')
        text = "Janino", f"<formula>{formula}</formula>"
        holders = [
            SORT,
            ("BlockingStep", tags(pass_all_rows="Y")),
            ("MemoryGroupBy", f"<group><field>{tags(name='text')}</field></group>"),
        ]
        for limit in [resource.RLIMIT_AS, resource.RLIMIT_DATA]:
            for holder in holders:
                with self.subTest(limit=limit, holder=holder[0]):
                    pan = self.start(*numbers(count), text, holder, limit=(limit, 350 << 20))
                    self.assert_ends_with(pan, f"s3.0 - Finished processing (I=0, O=0, R={count}, W={count},")

    def test_a_long_sort_under_a_ulimit(self):
        """With more steps, their stacks take most of the limit."""
        for count, n_more in [(12000000, 1), (3000000, 50)]:
            source = "RowGenerator", tags(limit=count) + table(name="v", type="String", nullif="hello world, " * 3)
            steps = source, numbers(count)[1], SORT, *[("Dummy", "")] * n_more
            pan = self.start(*steps, limit=(resource.RLIMIT_AS, 700 << 20))
            self.assert_ends_with(pan, f"s3.0 - Finished processing (I=0, O=0, R={count},")

    def test_file_functions_read_every_block(self):
        for content in [b"", b"<a>" + b"<b>1</b>" * 30000 + b"</a>", b"<a>" + b" " * 200000]:
            self.write("data", content)
            expected = {
                "CRC32": str(zlib.crc32(content)),
                "ADLER32": str(zlib.adler32(content)),
                "MD5": hashlib.md5(content).hexdigest(),
                "SHA1": hashlib.sha1(content).hexdigest(),
                "CHECK_XML_FILE_WELL_FORMED": "Y" if content.endswith(b"</a>") else "N",
                "GET_FILE_ENCODING": "UTF-8",
            }
            (row,) = self.output(rows(path="data"), calculate(*expected))
            self.assertEqual([value.strip() for value in row[1:]], list(expected.values()))

    def test_a_file_that_shrinks_while_it_is_read(self):
        path = self.folder / "sparse"

        def is_being_read(pan):
            with contextlib.suppress(FileNotFoundError):
                for link in Path(f"/proc/{pan.pid}/fd").iterdir():
                    if link.readlink() == path:
                        return Path(f"/proc/{pan.pid}/fdinfo/{link.name}").read_text().split()[1] != "0"
            return False

        for function in ["CRC32", "ADLER32", "MD5", "SHA1"]:
            path.touch()
            os.truncate(path, 1 << 40)
            pan = self.start(rows(path=str(path)), calculate(function))
            while not is_being_read(pan):
                self.assertIsNone(pan.poll())
                time.sleep(0.01)
            os.truncate(path, 0)
            self.assert_fails_once(pan, f"“{path}” became shorter")

    def test_a_long_flow_holds_little_and_never_sticks(self):
        adding = [
            ("Constant", table(*({"name": f"c{i}_{j}", "type": "Integer", "nullif": 1} for j in range(2))))
            for i in range(50)
        ]
        self.write(
            "main.ktr",
            transformation(*numbers(200000), *adding, ("TextFileOutput", listed("/dev/null") + tags(separator=","))),
        )
        result = subprocess.run(
            ["/usr/bin/time", "-f%M", PAN, "-file=main.ktr"], cwd=self.folder, capture_output=True, check=True
        )
        self.assertLess(int(result.stderr), 80 * 1024)

        # The last step reads the end of the long way only once the short one has ended.
        steps = (
            numbers(100000)[0],
            ("Dummy", tags(distribute="N")),
            *adding,
            ("Dummy", ""),
            ("BlockUntilStepsFinish", f"<steps><step>{tags(name='s52', CopyNr=0)}</step></steps>"),
        )
        self.write("main.ktr", transformation(*steps, hops=[*((i, i + 1) for i in range(51)), (1, 52), (51, 53)]))
        self.assertIn(
            "s53.0 - Finished processing (I=0, O=0, R=100000,", self.call("LADLE_PAN", "-file=main.ktr").stdout
        )

    def test_two_runs_of_a_file_share_nothing(self):
        self.environment["LADLE_MEMORY_MB"] = "1"
        self.write("main.ktr", transformation(*numbers(100000), SORT))
        command = [PAN, "-file=main.ktr", "-preview=s2", "-rows=100000"]
        runs = [
            subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True)
            for _ in range(2)
        ]
        for run in runs:
            self.assertEqual(run.communicate()[0].split(), ["n", *map(str, range(100000, 0, -1))])


@needs_servers
class Servers(FaultTest):
    def load(self, kind, port=None, silence=None):
        """Returns once rows have been committed."""
        ask(kind, "DROP TABLE IF EXISTS faults; CREATE TABLE faults (n BIGINT)")
        option = f"<attributes><attribute>{tags(code=f'EXTRA_OPTION_{kind}.socketTimeout', attribute=silence)}</attribute></attributes>"
        place = tags(
            name="db", type=kind, port=port or PORTS[kind], database="postgres" if kind == "POSTGRESQL" else "ladle"
        )
        output = "TableOutput", tags(connection="db", table="faults", commit=1000)
        pan = self.start(
            *numbers(ENDLESS), output, more=f"<connection>{place}{LOGIN}{option if silence else ''}</connection>"
        )
        while not ask(kind, "SELECT n FROM faults LIMIT 1"):
            self.assertIsNone(pan.poll())
        return pan

    def assert_whole_commits(self, kind):
        (line,) = ask(kind, "SELECT COUNT(*), COUNT(DISTINCT n), MAX(n), COUNT(*) % 1000 FROM faults")
        self.assertEqual(line.split("\t"), [line.split("\t")[0]] * 3 + ["0"])

    def test_signals_at_random_moments(self):
        draw = random.Random(1)
        for kind in PORTS:
            for number in [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]:
                pan = self.load(kind)
                time.sleep(draw.random() / 20)
                pan.send_signal(number)
                if number == signal.SIGKILL:
                    pan.wait()
                else:
                    self.assert_fails_once(pan, "A signal stopped the run")
                self.assert_whole_commits(kind)

    def test_a_connection_that_goes_silent(self):
        for kind, silence in {"POSTGRESQL": 2, "MYSQL": 2000}.items():
            for limit in [silence, None]:
                relay = Relay(int(PORTS[kind]))
                pan = self.load(kind, relay.port, limit)
                relay.is_silent = True
                if limit is None:
                    time.sleep(0.2)
                    pan.terminate()
                self.assert_fails_once(pan, "s2.0" if limit else "A signal stopped the run")
                relay.close()
                self.assert_whole_commits(kind)

    def crash(self, kind):
        """PostgreSQL ends all of its processes when one is killed, and starts again by itself."""
        if kind == "POSTGRESQL":
            os.kill(
                int(ask(kind, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")[0]),
                signal.SIGKILL,
            )
            return
        pid = int(os.environ["LADLE_TEST_MARIADB_PID"])
        command = [
            word for word in Path(f"/proc/{pid}/cmdline").read_text().split("\0")[:-1] if "--init-file" not in word
        ]
        handle = os.pidfd_open(pid)
        os.kill(pid, signal.SIGKILL)
        select.select([handle], [], [])
        server = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        atexit.register(lambda: (server.kill(), server.wait()))

    def test_a_server_that_is_killed(self):
        for kind in PORTS:
            pan = self.load(kind)
            self.crash(kind)
            self.assert_fails_once(pan, "s2.0")
            for _ in range(600):
                with contextlib.suppress(subprocess.CalledProcessError):
                    if ask(kind, "SELECT 1"):
                        break
                time.sleep(0.05)
            self.assert_whole_commits(kind)


main()
