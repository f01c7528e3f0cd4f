#!/usr/bin/env python3
"""Runs "meson test" with the arguments given, and prints one total of all the tests within Meson's."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

TAP_LINE = re.compile(r"^(not )?ok \d+\b(.*)", re.MULTILINE)
RUNNER_TOTAL = re.compile(r"^(\d+) passed, (\d+) failed, (\d+) (skipped|known to differ)$", re.MULTILINE)


def count_output(output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for is_not, description in TAP_LINE.findall(output):
        if re.search(r"# (SKIP|TODO)", description, re.IGNORECASE):
            counts["skipped"] += 1
        else:
            counts["failed" if is_not else "passed"] += 1
    for passed, failed, others, kind in RUNNER_TOTAL.findall(output):
        counts += Counter({"passed": int(passed), "failed": int(failed), kind: int(others)})
    return counts


def count_test(result: str, output: str) -> Counter[str]:
    """Meson's result stands in where the output does not account for it, as after a crash."""
    counts = count_output(output)
    if result not in ("OK", "SKIP"):
        counts["failed"] = max(counts["failed"], 1)
    elif counts.total() == 0:
        counts["passed" if result == "OK" else "skipped"] = 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("-C", dest="build", default="_build", type=Path)
    args, more = parser.parse_known_args()

    log = args.build / "meson-logs/testlog.json"
    log.unlink(missing_ok=True)
    # Many tests mostly wait for a window or a server.
    n_processes = 2 * len(os.sched_getaffinity(0))
    command = ["meson", "test", "-C", str(args.build), "--print-errorlogs", f"--num-processes={n_processes}"]
    status = subprocess.run(command + more, check=False).returncode
    if not log.exists():
        return 1

    counts: Counter[str] = Counter()
    for test in map(json.loads, log.read_text("utf-8").splitlines()):
        counts += count_test(test["result"], test["stdout"])
    if counts["known to differ"]:
        print(f"{counts['known to differ']} generated cases are known to differ from Kettle, and are not counted below")
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return int(status != 0 or counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
