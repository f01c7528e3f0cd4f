"""Runs a sub-job for each of 1,000 and of 10,000 rows, and prints the time and peak memory."""

import os
import subprocess
import tempfile
from pathlib import Path

from jobs import job, numbers, tags, transformation

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    (folder / "one.ktr").write_text(transformation(("RowsFromResult", ""), ("Dummy", "")))
    (folder / "sub.kjb").write_text(job(("TRANS", tags(filename="one.ktr"))))
    (folder / "main.kjb").write_text(
        job(("TRANS", tags(filename="rows.ktr")), ("JOB", tags(filename="sub.kjb", exec_per_row="Y")))
    )
    for count in 1000, 10000:
        (folder / "rows.ktr").write_text(transformation(*numbers(count), ("RowsToResult", "")))
        command = ["time", "-f", f"{count} sub-jobs: %e s, %M KiB", os.environ["LADLE_KITCHEN"]]
        subprocess.run([*command, "-file=main.kjb", "-level=Error"], cwd=folder, check=True)
