"""The window under a headless Weston. Nothing sends it keys there, so AT-SPI presses its buttons."""

import os
import sqlite3
import subprocess
from pathlib import Path

from driver import STEP, WindowTest, main, wait_for


class Wayland(WindowTest):
    def activate(self, name):
        self.find(name, "push button").queryAction().doAction(0)

    def test_open_and_run(self):
        command = [
            "weston",
            "--backend=headless-backend.so",
            "--socket=ladle",
            "--no-config",
            "--width=1400",
            "--height=900",
        ]
        weston = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        self.addCleanup(weston.wait)
        self.addCleanup(weston.terminate)
        self.addCleanup(self.check_and_end_window)
        wait_for(Path(os.environ["XDG_RUNTIME_DIR"], "ladle").exists, "Weston")
        self.spawn(self.file, GDK_BACKEND="wayland", WAYLAND_DISPLAY="ladle", DISPLAY="")
        self.assertGreater(self.extents("Paid?", STEP)[2], 0)
        self.activate("Run")
        self.wait_for_message("The run succeeded")
        database = sqlite3.connect(self.folder / "orders.db")
        self.addCleanup(database.close)
        self.assertEqual(database.execute("SELECT count(*) FROM paid_orders").fetchone(), (172,))


main()
