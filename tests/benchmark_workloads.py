"""More shapes of work, each beside its peer, and the memory at ten times the rows.

It needs build-aux/with-servers, and DuckDB as $DUCKDB. Arguments choose workloads by name."""

import hashlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jobs import PORTS, ask, connection, table, tags, transformation

PAN = os.environ["LADLE_PAN"]
ROWS = 1_000_000
CITIES = ["北京市,海淀区", '上海市"浦东"新区', "广州市天河区", "成都市武侯区", "深圳市南山区"]
ORDERS = {
    "id": ("Integer", "#", "BIGINT"),
    "day": ("Date", "yyyy/MM/dd", "DATE"),
    "city": ("String", "", "VARCHAR(40)"),
}
ORDERS |= {"amount": ("Number", "0.00", "DECIMAL(12, 2)")}
WIDE = {f"c{i}": ORDERS["amount" if i % 2 else "id"] for i in range(200)}


def write_orders(count):
    draw = random.Random(1).randrange
    cities = ['"' + city.replace('"', '""') + '"' for city in CITIES]
    with open("orders.csv", "w", encoding="utf-8") as file:
        for _ in range(count // ROWS):
            file.writelines(
                f"{draw(10**9)},2026/{1 + i % 12:02}/{1 + i % 28:02},{cities[i % 5]},{draw(10**6) / 100:.2f}\n"
                for i in range(ROWS)
            )


def write_wide():
    draw = random.Random(1).randrange
    block = "".join(",".join(f"{draw(10**5)},{draw(10**5) / 100:.2f}" for _ in range(100)) + "\n" for _ in range(1000))
    Path("wide.csv").write_text(block * 100)


def describe(columns):
    return table(*({"name": name, "type": kind, "format": mask} for name, (kind, mask, _) in columns.items()))


def read(name, columns):
    return "CsvInput", tags(filename=name, separator=",", enclosure='"', header="N", lazy_conversion="N") + describe(
        columns
    )


def write(columns):
    return "TextFileOutput", f"<file>{tags(name='out')}</file>" + tags(
        separator=",", enclosure='"', header="N", format="UNIX", enclosure_fix_disabled="N"
    ) + describe(columns)


def add(name, other):
    return (
        "Calculator",
        f"<calculation>{tags(field_name=name, calc_type='ADD', field_a=other, field_b='id', value_type='Integer')}</calculation>",
    )


def duckdb(name, columns, query):
    types = {column: kind for column, (_, _, kind) in columns.items()}
    source = f"read_csv('{name}', auto_detect=false, quote='\"', escape='\"', dateformat='%Y/%m/%d', columns={types})"
    return [os.environ["DUCKDB"], "-c", f"COPY (WITH t AS (FROM {source}) {query}) TO 'out' (HEADER false)"]


def measure(command, **variables):
    start = time.monotonic()
    result = subprocess.run(
        ["/usr/bin/time", "-f%M", *command], env=os.environ | variables, check=True, capture_output=True
    )
    return time.monotonic() - start, int(result.stderr.split()[-1]) // 1024


def pan(*steps, more=""):
    Path("main.ktr").write_text(transformation(*steps, more=more))
    return [PAN, "-file=main.ktr"]


def digest_file():
    with open("out", "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def compare(name, ours, peer, digest=digest_file, reset=lambda: None):
    runs, results = ([], []), set()
    for _ in range(3):
        for command, each in zip((ours, peer), runs):
            reset()
            each.append(measure(command))
            results.add(digest())
    assert len(results) == 1, f"The results of {name} differ"
    seconds = [statistics.median(time for time, _ in each) for each in runs]
    print(
        f"{name}: {seconds[0] / seconds[1]:.2f} of the peer's time, {seconds[0]:.2f} s, {max(mib for _, mib in runs[0])} MiB",
        flush=True,
    )


READ = read("orders.csv", ORDERS)
DOTTED = ORDERS | {"day": ("Date", "dd.MM.yyyy", "")}
SORT = "SortRows", table(
    *({"name": name, "ascending": "Y", "case_sensitive": "Y"} for name in ("city", "amount", "id", "day"))
)
SORTED = "SELECT id, strftime(day, '%d.%m.%Y'), city, amount FROM t"
CREATE = (
    "DROP TABLE IF EXISTS orders; CREATE TABLE orders (id BIGINT, day VARCHAR(10), city VARCHAR(40), amount DOUBLE)"
)
SUM = "SELECT count(*), sum(id), max(day), max(city), round(sum(amount)) FROM orders"
LOAD = read("orders.csv", ORDERS | {"day": ORDERS["city"]}), (
    "TableOutput",
    tags(connection="db", table="orders", commit=50000, use_batch="Y"),
)


def chinese():
    compare("chinese", pan(READ, write(DOTTED)), duckdb("orders.csv", ORDERS, SORTED))
    compare(
        "chinese-sort",
        pan(READ, SORT, write(DOTTED)),
        duckdb("orders.csv", ORDERS, SORTED + " ORDER BY city, amount, id, day"),
    )


def wide():
    write_wide()
    compare("wide", pan(read("wide.csv", WIDE), write(WIDE)), duckdb("wide.csv", WIDE, "FROM t"))


def chain():
    steps = [add(f"n{i}", f"n{i - 1}" if i else "id") for i in range(50)]
    sums = ", ".join(f"{f'n{i - 1}' if i else 'id'} + id AS n{i}" for i in range(50))
    compare(
        "chain",
        pan(READ, *steps, write({"n49": ORDERS["id"]})),
        duckdb("orders.csv", ORDERS, f"SELECT n49 FROM (SELECT {sums} FROM t)"),
    )


def sqlite():
    def client(sql):
        return subprocess.check_output(["sqlite3", "out.db", sql])

    ours = pan(*LOAD, more=f"<connection>{tags(name='db', type='SQLITE', database='out.db')}</connection>")
    compare(
        "sqlite",
        ours,
        ["sqlite3", "out.db", ".import --csv orders.csv orders"],
        lambda: client(SUM),
        lambda: client(CREATE),
    )


def mariadb():
    sql = "LOAD DATA LOCAL INFILE 'orders.csv' INTO TABLE orders CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' ENCLOSED BY '\"'"
    peer = [
        "mariadb",
        "--no-defaults",
        "--local-infile",
        "-uladle",
        "-pladle-secret",
        "-h127.0.0.1",
        f"-P{PORTS['MYSQL']}",
        "ladle",
        "-e",
        sql,
    ]
    compare(
        "mariadb",
        pan(*LOAD, more=connection("db", "MYSQL")),
        peer,
        lambda: ask("MYSQL", SUM)[0],
        lambda: ask("MYSQL", CREATE),
    )


def scale():
    for count in (3 * ROWS, 30 * ROWS):
        write_orders(count)
        print("{} rows, streaming: {:.1f} s, {} MiB".format(count, *measure(pan(READ, write(DOTTED)))), flush=True)
    print(
        "{} rows, sorted in 256 MB: {:.1f} s, {} MiB".format(
            count, *measure(pan(READ, SORT, write(DOTTED)), LADLE_MEMORY_MB="256")
        )
    )
    ours = digest_file()
    measure(duckdb("orders.csv", ORDERS, SORTED + " ORDER BY city, amount, id, day"))
    assert ours == digest_file(), "The sorted rows differ"


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    write_orders(2 * ROWS)
    for workload in (chinese, wide, chain, sqlite, mariadb, scale):
        if workload.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            workload()
