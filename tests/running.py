"""A test case that runs transformations and jobs in a folder of its own."""

import csv
import io
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from jobs import job, table, tags, transformation

TYPES = {str: "String", int: "Integer", float: "Number", bool: "Boolean"}

measures_memory = unittest.skipIf("LADLE_TEST_SANITIZER" in os.environ, "A sanitizer takes memory of its own")


def rows(*lines, **values):
    """A step that sends the lines, which are dictionaries. A value may be a text and its type and mask."""
    lines = lines or [values]

    def describe(name, value):
        kind, mask = value[1:] if isinstance(value, tuple) else (TYPES.get(type(value), "String"), "")
        return {"name": name, "type": kind, "format": mask}

    def cell(value):
        return tags(item=value[0] if isinstance(value, tuple) else "" if value is None else value)

    data = "".join(f"<line>{''.join(map(cell, line.values()))}</line>" for line in lines)
    return "DataGrid", table(*(describe(*pair) for pair in lines[0].items())) + f"<data>{data}</data>"


def listed(name):
    return f"<file>{tags(name=name)}</file>"


def make_locale(folder, language):
    """The environment of a user of that language, which the system need not have."""
    name = language + ".UTF-8"
    subprocess.run(["localedef", "-i", language, "-f", "UTF-8", folder / name], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": name}


class RunningTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = {"KETTLE_HOME": self.folder, "HOME": self.folder, "TZ": "Asia/Shanghai"}

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def call(self, program, *arguments):
        result = subprocess.run(
            [os.environ[program], *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertNotIn("CRITICAL", result.stderr)
        self.assertNotIn("ladle-secret", result.stdout + result.stderr)
        return result

    def pan(self, *steps, flags=()):
        self.write("main.ktr", transformation(*steps))
        return self.call("LADLE_PAN", "-file=main.ktr", *flags)

    def kitchen(self, *entries):
        self.write("main.kjb", job(*entries))
        return self.call("LADLE_KITCHEN", "-file=main.kjb")

    def assert_succeeded(self, result):
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def assert_failed(self, result, *mentions):
        self.assertGreater(result.returncode, 0, result.stdout + result.stderr)
        for mention in mentions:
            self.assertIn(mention, result.stdout + result.stderr)

    def output(self, *steps):
        """The rows of a real run, as lists of texts."""
        options = tags(separator=",", enclosure='"', enclosure_forced="Y", header="N", format="UNIX")
        self.assert_succeeded(self.pan(*steps, ("TextFileOutput", options + listed("output"))))
        return list(csv.reader(io.StringIO((self.folder / "output").read_bytes().decode())))
