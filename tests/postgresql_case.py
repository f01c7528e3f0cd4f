"""A test case with a PostgreSQL database of its own, and the steps that its tests share."""

import os
import subprocess
import unittest
import uuid

from jobs import PORTS, tags, transformation
from running import RunningTest

PORT = PORTS["POSTGRESQL"]


def link(name="db", *, kind="POSTGRESQL", port=PORT, database, first_sql="", access="Native", **options):
    """A connection with Booleans and timestamps, and the JDBC driver's options."""
    attributes = {"SUPPORTS_BOOLEAN_DATA_TYPE": "Y", "SUPPORTS_TIMESTAMP_DATA_TYPE": "Y", "SQL_CONNECT": first_sql}
    attributes.update((f"EXTRA_OPTION_{kind}.{option}", value) for option, value in options.items())
    listed = "".join(f"<attribute>{tags(code=code, attribute=value)}</attribute>" for code, value in attributes.items())
    place = tags(name=name, type=kind, access=access, server="127.0.0.1", port=port, database=database)
    login = tags(username="ladle", password="ladle-secret")
    return f"<connection>{place}{login}<attributes>{listed}</attributes></connection>"


def read(sql, connection="db"):
    return "TableInput", tags(connection=connection, sql=sql)


def load(table, connection="db", commit=1000):
    return "TableOutput", tags(connection=connection, table=table, commit=commit, use_batch="Y")


def keyed(kind, table, key="k", columns=("k", "v"), connection="db", commit=100):
    """Insert / update, Update or Delete."""
    values = "".join(f"<value>{tags(name=name, rename=name, update='YN'[name == key])}</value>" for name in columns)
    lookup = f"<lookup>{tags(table=table)}<key>{tags(name=key, field=key, condition='=')}</key>{values}</lookup>"
    return kind, tags(connection=connection, commit=commit) + lookup


def execute(sql, for_each_row="N"):
    return "ExecSQL", tags(connection="db", sql=sql, execute_each_row=for_each_row)


def psql(sql, database, port=PORT):
    """The rows, with a tab between their values."""
    command = ["psql", "-XAtqF\t", f"postgresql://ladle@127.0.0.1:{port}/{database}", "-c", sql]
    environment = {**os.environ, "PGPASSWORD": "ladle-secret", "PGCLIENTENCODING": "UTF8"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode != 0:
        raise AssertionError(result.stderr)
    return result.stdout.splitlines()


@unittest.skipUnless(PORT, "Run this through build-aux/with-servers")
class PostgreSQLTest(RunningTest):
    """Its tests share the database, and each finds it empty."""

    port = PORT

    @classmethod
    def setUpClass(cls):
        cls.database = "test_" + uuid.uuid4().hex
        psql(f"CREATE DATABASE {cls.database}", "postgres")
        cls.addClassCleanup(psql, f"DROP DATABASE {cls.database} WITH (FORCE)", "postgres")

    def setUp(self):
        super().setUp()
        self.ask("DROP SCHEMA IF EXISTS public, other CASCADE; CREATE SCHEMA public; CREATE SCHEMA other")

    def ask(self, sql):
        return psql(sql, self.database)

    def link(self, name="db", **settings):
        return link(name, **{"port": self.port, "database": self.database, **settings})

    def flow(self, *steps, more="", info="", flags=(), **settings):
        self.write("main.ktr", transformation(*steps, info=info, more=self.link(**settings) + more))
        return self.call("LADLE_PAN", "-file=main.ktr", *flags)

    def succeed(self, *steps, **settings):
        result = self.flow(*steps, **settings)
        self.assert_succeeded(result)
        return result

    def fetch(self, sql, **settings):
        """The text of a query's only value, as Ladle's session has it."""
        self.ask("DROP TABLE IF EXISTS public.answer; CREATE TABLE public.answer (v text)")
        plain = link("plain", database=self.database)
        self.succeed(read(f"SELECT ({sql})::text AS v"), load("answer", "plain"), more=plain, **settings)
        return self.ask("TABLE answer")[0]
