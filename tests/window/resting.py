"""Tells from the kernel when a window has nothing left to do, however busy the machine is.

Whatever the window, the X server and the window manager send each other wakes the receiver. So once
they all sleep, and none has woken for longer than a frame, no input is on its way or half dealt with.
"""

import os
import time
from pathlib import Path

# Seconds until a test gives up. Only a test that fails takes that long.
PATIENCE = int(os.environ.get("LADLE_TEST_PATIENCE", "60"))
FRAME_SECONDS = 0.025
# During a run, threads work and the window redraws without end. These are seconds of processor time,
# which load does not stretch, after which they have had their turn.
WORKERS_TURN = 0.3
WINDOW_TURN = 1.5


def read_fields(folder):
    """Those of the stat file after the name, or None if the thread has ended."""
    try:
        return (folder / "stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None


def is_awake(folder):
    fields = read_fields(folder)
    return fields is not None and fields[0] in "RD"


def get_processor_seconds(folder):
    fields = read_fields(folder)
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK") if fields else 0


def count_switches(folder):
    try:
        return [line for line in (folder / "status").read_text().splitlines() if "ctxt_switches" in line]
    except (FileNotFoundError, ProcessLookupError):
        return None


def wait_for_rest(pid, other_pids):
    process = Path(f"/proc/{pid}")
    window = process / "task" / str(pid)
    partners = [window, *(Path(f"/proc/{other}") for other in other_pids)]
    workers_end = get_processor_seconds(process) + WORKERS_TURN
    window_end = get_processor_seconds(window) + WINDOW_TURN
    deadline = time.monotonic() + PATIENCE

    def are_workers_busy():
        return get_processor_seconds(process) < workers_end and any(map(is_awake, process.glob("task/*")))

    while get_processor_seconds(window) < window_end:
        before = list(map(count_switches, partners))
        time.sleep(FRAME_SECONDS)
        if not are_workers_busy() and not any(map(is_awake, partners)):
            if before == list(map(count_switches, partners)):
                return
        if time.monotonic() > deadline:
            raise AssertionError("Gave up waiting for the window to rest")
