"""Reads a small and a ten times larger file of each format, and prints the seconds and the peak memory."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from jobs import numbers, table, tags, transformation

PAN = os.environ["LADLE_PAN"]
MB = 1000 * 1000


def fields(key=None, pattern=None):
    kinds = {"id": "Integer", "city": "String", "amount": "Number"}
    return table(
        *({"name": name, "type": kind, **({key: pattern % name} if key else {})} for name, kind in kinds.items())
    )


FILE = f"<file>{tags(name='in')}</file>"
CSV = "", "%d,北京市海淀区,1234.5\n", ""
XML = "<all>", "<row><id>%d</id><city>北京市海淀区</city><amount>1234.5</amount></row>\n", "</all>"
JSON = '{"all": [', '{"id": %d, "city": "北京市海淀区", "amount": 1234.5},\n', '{"id": 0}]}'
READERS = [
    ("CsvInput", CSV, tags(filename="in", separator=",", lazy_conversion="N") + fields()),
    ("TextFileInput", CSV, FILE + tags(separator=",") + fields()),
    ("getXMLData", XML, FILE + tags(loopxpath="/all/row", prunePath="/all/row") + fields("xpath", "%s")),
    ("XMLInputStream", XML, tags(filename="in", includeXmlDataValueField="Y", enableTrim="Y")),
    ("JsonInput", JSON, FILE + fields("path", "$.all[*].%s")),
]


def measure(folder, *steps):
    (folder / "main.ktr").write_text(transformation(*steps))
    start = time.monotonic()
    result = subprocess.run(
        ["/usr/bin/time", "-f%M", PAN, "-file=main.ktr"], cwd=folder, check=True, capture_output=True
    )
    return f"{time.monotonic() - start:.1f} s, {int(result.stderr.split()[-1]) // 1024} MiB"


def write(path, parts, size):
    block = "".join(parts[1] % i for i in range(10000)).encode()
    with path.open("wb") as file:
        file.writelines([parts[0].encode(), *[block] * (size // len(block)), parts[2].encode()])


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for kind, parts, options in READERS:
        for size in (100 * MB, 1000 * MB):
            write(folder / "in", parts, size)
            print(f"{kind}, {size // MB} MB: {measure(folder, (kind, options), ('Dummy', ''))}", flush=True)
    values = "Constant", table(
        {"name": "city", "type": "String", "nullif": "北京"}, {"name": "amount", "type": "Number", "nullif": "1.5"}
    )
    writer = "TypeExitExcelWriterStep", f"<file>{tags(name='in', extention='xlsx', if_file_exists='new')}</file>"
    for count in (100000, 1000000):
        print(f"Excel writer, {count} rows: {measure(folder, *numbers(count), values, writer)}")
        reader = "ExcelInput", f"<file>{tags(name='in.xlsx')}</file>" + fields()
        print(f"ExcelInput, {count} rows: {measure(folder, reader, ('Dummy', ''))}", flush=True)
