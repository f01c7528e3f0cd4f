"""Writes small jobs and transformations for the tests, and reaches the test servers."""

import os
import subprocess
from xml.sax.saxutils import escape

LOGIN = "<server>127.0.0.1</server><username>ladle</username><password>ladle-secret</password>"
PORTS = {
    "POSTGRESQL": os.environ.get("LADLE_TEST_POSTGRESQL_PORT"),
    "MYSQL": os.environ.get("LADLE_TEST_MARIADB_PORT"),
}


def tags(**values):
    return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in values.items())


def table(*rows, **values):
    return "<fields>" + "".join(f"<field>{tags(**row)}</field>" for row in rows or [values]) + "</fields>"


def connection(name, kind):
    database = "postgres" if kind == "POSTGRESQL" else "ladle"
    return f"<connection>{tags(name=name, type=kind, port=PORTS[kind], database=database)}{LOGIN}</connection>"


def ask(kind, sql):
    """The rows, with a tab between their values."""
    environment = {**os.environ, "PGPASSWORD": "ladle-secret", "MYSQL_PWD": "ladle-secret"}
    if kind == "POSTGRESQL":
        command = ["psql", "-XAtqF\t", f"postgresql://ladle@127.0.0.1:{PORTS[kind]}/postgres", "-c", sql]
    else:
        command = ["mariadb", "--no-defaults", "--default-character-set=utf8mb4", "-NB", "-uladle"]
        command += ["-h127.0.0.1", f"-P{PORTS[kind]}", "ladle", "-e", sql]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.splitlines()


def job(*entries, name="main", on_false=(), more=""):
    """Each entry is a type and its tags, and follows the one before if that is true."""
    entries = [("SPECIAL", tags(start="Y")), *entries]
    listed = "".join(
        f"<entry>{tags(name=f'e{i}', type=kind, draw='Y', xloc=80 + 150 * i, yloc=120)}{body}</entry>"
        for i, (kind, body) in enumerate(entries)
    )
    ways = [(i, i + 1, "Y") for i in range(len(entries) - 1)] + [(*w, "N") for w in on_false]
    hops = "".join(
        f"<hop><from>e{a}</from>{tags(to=f'e{b}', evaluation=c, unconditional='YN'[a > 0])}</hop>" for a, b, c in ways
    )
    return f"<job><name>{name}</name>{more}<entries>{listed}</entries><hops>{hops}</hops></job>"


def transformation(*steps, info="", more="", hops=None):
    """Each step is a type and its tags, and without hops follows the one before."""
    listed = "".join(
        f"<step>{tags(name=f's{i}', type=kind)}{body}<GUI>{tags(draw='Y', xloc=80 + 150 * i, yloc=120)}</GUI></step>"
        for i, (kind, body) in enumerate(steps)
    )
    ways = hops or [(i, i + 1) for i in range(len(steps) - 1)]
    order = "".join(f"<hop><from>s{a}</from><to>s{b}</to></hop>" for a, b in ways)
    return f"<transformation><info><name>inner</name>{info}</info>{more}<order>{order}</order>{listed}</transformation>"


def numbers(count):
    """Two steps that make the field n, from 1."""
    sequence = tags(valuename="n", use_counter="Y", start_at=1, increment_by=1, max_value=999999999)
    return ("RowGenerator", tags(limit=count)), ("Sequence", sequence)


def script(source, **fields):
    rows = [{"name": name, "type": kind} for name, kind in fields.items()]
    tab = tags(jsScript_type=0, jsScript_name="Main", jsScript_script=source)
    listed = table(*rows) if rows else ""
    return "ScriptValueMod", f"<compatible>N</compatible><jsScripts><jsScript>{tab}</jsScript></jsScripts>{listed}"
