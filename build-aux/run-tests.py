#!/usr/bin/env python3
"""Runs Meson's tests and, where ../shared exists, its cases. It prints one total."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SHARED = Path("../shared")
ROW_GROUPS = ["first", "values", "flow", "fields", "sets", "db", "cli", "files", "formats"]
ROW_CASES = [*ROW_GROUPS, *(f"beyond/{group}[-_]*" for group in ROW_GROUPS), "scripts", "scenarios"]
# These are slow and have few rows, so they run with one size of batch.
JOB_CASES = ["beyond/jobs-*", "jobs"]


def run_meson_tests() -> Counter[str]:
    log = Path("_build/meson-logs/testlog.json")
    log.unlink(missing_ok=True)
    subprocess.run(["meson", "test", "-C", "_build", "--print-errorlogs"], check=False)
    counts: Counter[str] = Counter()
    for test in map(json.loads, log.read_text("utf-8").splitlines()):
        n_passed = len(re.findall(r"^ok \d", test["stdout"], re.MULTILINE))
        n_failed = len(re.findall(r"^not ok \d", test["stdout"], re.MULTILINE))
        for notice in re.findall(r"^# tried twice.*", test["stdout"], re.MULTILINE):
            print(notice)
        counts["passed"] += n_passed or int(test["result"] == "OK")
        counts["failed"] += n_failed or int(test["result"] not in ("OK", "SKIP"))
    return counts


def run_conformance(batch_rows: str) -> Counter[str]:
    command = ["nice", str(SHARED / "conformance/run"), "--pan", "_build/app/ladle-pan"]
    command += ["--kitchen", "_build/app/ladle-kitchen"]
    command += JOB_CASES if batch_rows == "2048" else []
    environment = {**os.environ, "LADLE_BATCH_ROWS": batch_rows}
    output = subprocess.run(command + ROW_CASES, env=environment, stdout=subprocess.PIPE, text=True, check=False).stdout
    total = re.search(r"^(\d+) passed, (\d+) failed", output, re.MULTILINE)
    if total is None or total[2] != "0":
        print(output)
    if total is None:
        return Counter(failed=1)
    print(f"Conformance in batches of {batch_rows}: {total[1]} cases agree with Kettle")
    return Counter(passed=int(total[1]), failed=int(total[2]))


def main() -> int:
    if (SHARED / "corpus").is_dir():
        os.environ.setdefault("LADLE_CORPUS", str(SHARED / "corpus"))
    sizes = ["1", "3", "2048"] if (SHARED / "conformance").is_dir() else []
    # The window's tests mostly wait, so the cases run meanwhile.
    with ThreadPoolExecutor(1) as pool:
        cases = pool.map(run_conformance, sizes)
        counts = sum(cases, run_meson_tests())
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
