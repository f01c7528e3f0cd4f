"""ladle-pan on every driver, as a process: memory, passwords, TLS and JNDI."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tap import main

PAN = os.environ["LADLE_PAN"]
PORT = os.environ.get("LADLE_TEST_POSTGRESQL_PORT")
MARIADB_PORT = os.environ.get("LADLE_TEST_MARIADB_PORT")
LOGIN = "<server>127.0.0.1</server><username>ladle</username><password>ladle-secret</password>"
POSTGRESQL = f"<type>POSTGRESQL</type><database>postgres</database><port>{PORT}</port>{LOGIN}"
MARIADB = f"<type>MARIADB</type><database>ladle</database><port>{MARIADB_PORT}</port>{LOGIN}"
CONNECTIONS = {
    "libpq": POSTGRESQL,
    "mariadb": MARIADB,
    "sqlite": "<type>SQLITE</type><database>test.db</database>",
    "odbc": f"<type>POSTGRESQL</type><access>ODBC</access><database>ladle</database>{LOGIN}",
}
DIGITS = "(" + " UNION ALL ".join(f"SELECT {digit} AS n" for digit in range(10)) + ")"


def option(code, value):
    attribute = f"<code>EXTRA_OPTION_{code}</code><attribute>{value}</attribute>"
    return f"<attributes><attribute>{attribute}</attribute></attributes>"


class Databases(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def query(self, connection, sql):
        """Returns the exit status, the log and the peak memory in KiB."""
        (self.folder / "query.ktr").write_text(
            f"""<transformation><connection><name>db</name>{connection}</connection>
            <step><name>Read</name><type>TableInput</type><connection>db</connection>
            <sql>{sql}</sql><GUI><draw>Y</draw></GUI></step></transformation>"""
        )
        result = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", "peak", PAN, "-file=query.ktr", "-level=Debug"],
            cwd=self.folder,
            env={**os.environ, "KETTLE_HOME": str(self.folder), "LC_ALL": "C.UTF-8"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertNotIn("ladle-secret", result.stdout)
        return result.returncode, result.stdout, int((self.folder / "peak").read_text().split()[-1])

    def assert_rows(self, connection, sql, count):
        status, log, peak = self.query(connection, sql)
        self.assertEqual(status, 0, log)
        self.assertIn(f"I={count},", log)
        return peak

    def test_memory_stays_flat(self):
        for name, connection in CONNECTIONS.items():
            peaks = []
            for power in (4, 5):
                tables = ", ".join(f"{DIGITS} t{index}" for index in range(power))
                sql = f"SELECT t0.n, '{'x' * 500}' AS line FROM {tables}"
                peaks.append(self.assert_rows(connection, sql, 10**power))
            # The larger result is 50 MB.
            self.assertLess(peaks[1] - peaks[0], 10000, name)

    def test_tls_is_used_and_verified(self):
        sql = "SELECT 1 FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl"
        self.assert_rows(POSTGRESQL + option("POSTGRESQL.sslmode", "require"), sql, 1)
        self.assert_rows(POSTGRESQL + option("POSTGRESQL.sslmode", "disable"), sql, 0)
        status, log, _ = self.query(POSTGRESQL + option("POSTGRESQL.sslmode", "verify-full"), sql)
        self.assertNotEqual(status, 0)
        self.assertIn("certificate", log)
        sql = """SELECT 1 FROM information_schema.session_status
            WHERE variable_name = 'SSL_CIPHER' AND variable_value != ''"""
        self.assert_rows(MARIADB + option("MARIADB.sslMode", "REQUIRED"), sql, 1)
        self.assertNotEqual(self.query(MARIADB + option("MARIADB.sslMode", "VERIFY_CA"), sql)[0], 0)

    def test_jndi_name_leads_to_the_server(self):
        (self.folder / "simple-jndi").mkdir()
        (self.folder / "simple-jndi/jdbc.properties").write_text(
            f"sales/url=jdbc:postgresql://127.0.0.1:{PORT}/postgres\n" "sales/user=ladle\nsales/password=ladle-secret\n"
        )
        connection = "<type>POSTGRESQL</type><access>JNDI</access><database>sales</database>"
        self.assert_rows(connection, "SELECT 1", 1)

    def test_refused_login_shows_no_password(self):
        for name in ("libpq", "mariadb", "odbc"):
            stranger = CONNECTIONS[name].replace("<username>ladle", "<username>stranger")
            status, log, _ = self.query(stranger, "SELECT 1")
            self.assertNotEqual(status, 0)
            self.assertIn("Cannot connect to “db”", log)


if PORT is not None:
    main()
else:
    print("1..0 # SKIP run this through build-aux/with-servers")
