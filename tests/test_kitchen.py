"""ladle-kitchen as a scheduler meets it: what it refuses, how it stops, and what it never loses."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from jobs import job, table, tags
from tap import main

KITCHEN = os.environ["LADLE_KITCHEN"]


def shell(script):
    return "SHELL", tags(insertScript="Y", script=script)


class Kitchen(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.place = {"cwd": self.folder, "env": {"KETTLE_HOME": self.folder, "PATH": os.defpath}}

    def write_job(self, *entries, file="main.kjb", on_false=()):
        (self.folder / file).write_text(job(*entries, name=file, on_false=on_false))

    def kitchen(self, *arguments):
        command = [KITCHEN, "-file=main.kjb", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, **self.place)

    def assert_fails(self, mention, *arguments):
        result = self.kitchen(*arguments)
        self.assertEqual(result.returncode, 1)
        self.assertIn(mention, result.stdout + result.stderr)

    def test_an_unsupported_entry_refuses_the_whole_job(self):
        self.write_job(("CREATE_FILE", tags(filename="made")), ("TALEND_JOB_EXEC", ""))
        self.assert_fails("TALEND_JOB_EXEC")
        self.assertFalse((self.folder / "made").exists())

    def test_a_missing_file_is_named_by_a_run_and_by_a_recursive_check(self):
        self.write_job(("JOB", tags(filename="${Internal.Entry.Current.Directory}\\inner.kjb")))
        self.write_job(("TRANS", tags(filename="没有.ktr")), file="inner.kjb")
        self.assert_fails(str(self.folder / "没有.ktr"))
        self.assertEqual(self.kitchen("-check").returncode, 0)
        self.assert_fails(str(self.folder / "没有.ktr"), "-check", "-recursive")

    def test_endless_calls_are_refused(self):
        self.write_job(("JOB", tags(filename="main.kjb")))
        self.assert_fails("more than 100 deep")
        self.assertEqual(self.kitchen("-check", "-recursive").returncode, 0)

    def test_a_loop_retries_until_it_succeeds(self):
        self.write_job(shell("echo >>tries; [ $(wc -l <tries) = 5 ]"), on_false=[(1, 1)])
        self.assertEqual(self.kitchen().returncode, 0)
        self.assertEqual((self.folder / "tries").read_text(), "\n" * 5)

    def test_a_signal_reaches_the_children_of_a_script_in_a_sub_job(self):
        self.write_job(("JOB", tags(filename="inner.kjb")))
        self.write_job(shell("sleep 600 & echo $! >p; mv p pid; wait"), file="inner.kjb")
        command = [KITCHEN, "-file=main.kjb", "-level=Nothing"]
        with subprocess.Popen(command, **self.place) as process:
            while not (self.folder / "pid").exists():
                self.assertIsNone(process.poll())
                time.sleep(0.02)
            pid = (self.folder / "pid").read_text().strip()
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(60), 1)
        for _ in range(500):
            try:
                if not Path(f"/proc/{pid}/cmdline").read_bytes():
                    return
            except OSError:
                return
            time.sleep(0.02)
        self.fail("The script's child is still running")

    def test_an_entry_keeps_its_own_log(self):
        kind, body = shell("echo 你好")
        log = tags(set_logfile="Y", logfile="own", logext="log", loglevel="Basic")
        self.write_job((kind, body + log))
        self.assertEqual(self.kitchen("-level=Error").returncode, 0)
        self.assertIn("(stdout) 你好", (self.folder / "own.log").read_text())

    def test_a_failed_move_or_copy_loses_no_file(self):
        (self.folder / "a.txt").write_text("kept")
        (self.folder / "to/a.txt/inside").mkdir(parents=True)
        for kind, target in ("COPY_FILES", "."), ("COPY_FILES", "to"), ("MOVE_FILES", "to"):
            how = tags(overwrite_files="Y", remove_source_files="Y", iffileexists="overwrite_file")
            files = table(source_filefolder="a.txt", destination_filefolder=target)
            self.write_job((kind, how + files))
            self.assert_fails("a.txt")
            self.assertEqual((self.folder / "a.txt").read_text(), "kept")

    def test_deleting_a_folder_does_not_follow_its_links(self):
        (self.folder / "old/deep").mkdir(parents=True)
        (self.folder / "other").mkdir()
        (self.folder / "other/a.txt").write_text("kept")
        (self.folder / "old/link").symlink_to("../other")
        self.write_job(("DELETE_FOLDERS", table(name="old")))
        self.assertEqual(self.kitchen().returncode, 0)
        self.assertFalse((self.folder / "old").exists())
        self.assertEqual((self.folder / "other/a.txt").read_text(), "kept")

    def test_unzip_writes_nothing_outside_its_folder(self):
        (self.folder / "to").mkdir()
        (self.folder / "to/link").symlink_to("..")
        self.write_job(("UNZIP", tags(zipfilename="a.zip", targetdirectory="to", afterunzip=1)))
        for name in "../out.txt", "..\\out.txt", "new/../../out.txt", "link/out.txt":
            with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
                archive.writestr(name, "text")
            self.assert_fails("outside")
            self.assertFalse((self.folder / "out.txt").exists())
            self.assertTrue((self.folder / "a.zip").exists())

    def test_unzip_skips_what_exists_and_zip_appends(self):
        for name in "甲.txt", "b.txt":
            (self.folder / name).write_text(name)
            how = tags(sourcedirectory=name, zipfilename="a.zip", ifzipfileexists=1, afterzip=1)
            self.write_job(("ZIP_FILE", how))
            self.assertEqual(self.kitchen().returncode, 0)
        self.assertEqual(zipfile.ZipFile(self.folder / "a.zip").namelist(), ["甲.txt", "b.txt"])
        (self.folder / "b.txt").write_text("kept")
        self.write_job(("UNZIP", tags(zipfilename="a.zip", targetdirectory=".")))
        self.assertEqual(self.kitchen().returncode, 0)
        self.assertEqual((self.folder / "甲.txt").read_text(), "甲.txt")
        self.assertEqual((self.folder / "b.txt").read_text(), "kept")

    def test_javascript_names_its_faults(self):
        self.write_job(("EVAL", tags(script="// java.net.Socket\n'java.net.Socket'.equals(nothing)")))
        self.assert_fails("e1:2: ")
        self.assertEqual(self.kitchen("-check").returncode, 0)
        self.write_job(("EVAL", tags(script="new java.net.Socket('a')")))
        self.assert_fails("java.net.Socket", "-check")

    def test_a_signal_ends_an_endless_script(self):
        self.write_job(("EVAL", tags(script="for (;;) try { for (;;); } catch (e) {}")))
        command = [KITCHEN, "-file=main.kjb"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, **self.place) as process:
            self.addCleanup(process.kill)
            next(line for line in process.stdout if b"[e1]" in line)
            time.sleep(0.5)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(60), 1)

    def test_files_are_compared_to_their_last_byte(self):
        self.write_job(("FILE_COMPARE", tags(filename1="a", filename2="b")))
        (self.folder / "a").write_text("x" * 40000)
        for text, status in ("x" * 40000, 0), ("x" * 39999 + "y", 1), ("x" * 40001, 1):
            (self.folder / "b").write_text(text)
            self.assertEqual(self.kitchen().returncode, status)


main()
