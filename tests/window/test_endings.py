"""Closing, quitting and signals while something is under way."""

import signal
import socket
from pathlib import Path

from driver import PATIENCE, STEP, WindowTest, main, wait_for
from jobs import LOGIN, ask, connection, tags, transformation

SLEEP = "SELECT 'ending' FROM pg_sleep(600)"


def is_querying():
    return ask("POSTGRESQL", "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT ''ending''%'") != []


class Endings(WindowTest):
    def open_flow(self, sql, database=connection("db", "POSTGRESQL")):
        self.text = transformation(("TableInput", tags(connection="db", sql=sql)), ("Dummy", ""), more=database)
        self.file.write_text(self.text)
        self.start(self.file)
        self.click("s1", STEP)

    def begin(self, what):
        if what == "pause":
            self.open_flow("SELECT 'ending' AS a FROM generate_series(1, 1000000)")
            self.press("F4")
            self.click("Dry Run")
            self.find("Row 1 of “s*")
        else:
            self.open_flow(SLEEP)
            self.press({"run": "F9", "preview": "F10"}[what])
        wait_for(is_querying, "the query")

    def assert_ended(self):
        wait_for(lambda: not is_querying(), "the query to end")
        self.assertEqual(self.file.read_text(), self.text)

    def leave(self, keys, what):
        self.press(keys)
        if what != "preview":
            self.find("Stop the Run?")
            self.press("alt+s")

    def test_closing_the_tab(self):
        for what in ["run", "preview", "pause"]:
            self.begin(what)
            self.leave("ctrl+w", what)
            self.assert_ended()
            self.assertNotIn(
                "s0.0\n", [path.read_text() for path in Path(f"/proc/{self.process.pid}/task").glob("*/comm")]
            )
            self.kill()
        self.start()

    def test_quitting(self):
        for what in ["run", "preview", "pause"]:
            self.begin(what)
            self.leave("ctrl+q", what)
            self.assertEqual(self.process.wait(PATIENCE), 0)
            self.assert_ended()

    def test_quitting_while_a_server_does_not_answer(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(PATIENCE)
            settings = tags(name="db", type="MYSQL", port=server.getsockname()[1], database="ladle")
            self.open_flow("SELECT 1", f"<connection>{settings}{LOGIN}</connection>")
            self.press("F10")
            with server.accept()[0]:
                self.press("ctrl+q")
                self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_signals(self):
        for what, number in [("run", signal.SIGTERM), ("pause", signal.SIGINT)]:
            self.begin(what)
            self.process.send_signal(number)
            self.assertEqual(self.process.wait(PATIENCE), 0)
            self.assert_ended()


main()
