"""What the Debian packages hold, away from the checkout. build-aux/test-packages runs this."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from tap import main

SOURCE = Path(__file__).resolve().parents[1]
ID = "io.github.ladle_etl.Ladle"


class Packages(unittest.TestCase):
    def unpack(self, *names):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.share = self.root / "usr/share"
        for name in names:
            (package,) = SOURCE.glob(f"_build/packages/{name}_*.deb")
            subprocess.run(["dpkg-deb", "--extract", package, self.root], check=True)
        shutil.copytree(self.share / "ladle/samples", self.root / "work")
        self.environment = {key: value for key, value in os.environ.items() if not key.endswith("_HOME")}
        self.environment.update(
            PATH=f"{self.root}/usr/bin:/usr/bin:/bin", HOME=self.root, TMPDIR=self.root, LC_ALL="C.UTF-8"
        )
        # Installing would do this through GLib's trigger.
        if "ladle" in names:
            self.shell("glib-compile-schemas ../usr/share/glib-2.0/schemas")

    def shell(self, command):
        result = subprocess.run(
            ["bash", "-ec", command], cwd=self.root / "work", env=self.environment, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, 0, command + "\n" + result.stdout + result.stderr)
        return result.stdout + result.stderr

    def test_their_dependencies_can_be_met(self):
        self.unpack("ladle-cli")
        self.shell(f"apt-get install --simulate {SOURCE}/_build/packages/*.deb")

    def test_the_command_line_needs_no_display(self):
        self.unpack("ladle-cli")
        self.assertCountEqual(os.listdir(self.root / "usr/bin"), ["ladle-kitchen", "ladle-pan"])
        self.assertNotRegex(self.shell("ldd ../usr/bin/*"), "gtk|gdk|X11|wayland|cairo|pango")
        self.assertIn("Finished processing", self.shell("../usr/share/ladle/kettle/pan.sh -file=sales-report.ktr"))
        self.shell("ln -s ../usr/share/ladle/kettle/kitchen.sh .; ./kitchen.sh /file:full-reload.kjb")
        self.assertIn(
            "用法", self.shell("localedef -i zh_CN -f UTF-8 ./zh_CN; LOCPATH=$PWD LC_ALL=zh_CN ladle-pan --help")
        )

    def test_the_commands_of_the_manual(self):
        """Those with a name in capitals are patterns. window/test_tutorial.py and test_copy_tables.py make the files
        of the tutorial and of Copy Tables, and run those."""
        self.unpack("ladle-cli")
        text = "".join(path.read_text("utf-8") for path in [*SOURCE.glob("README*.md"), *SOURCE.glob("docs/*.md")])
        commands = set(
            re.findall(
                r"^ {4,}(ladle-(?:pan|kitchen) (?!.*=(?:FILE|NAME|cities|copy-tables|remove-triggers)).*?)(?: +#.*)?$",
                text,
                re.MULTILINE,
            )
        )
        self.assertGreater(len(commands), 5)
        for command in sorted(commands):
            self.shell(command)

    def test_man_pages_and_completion_know_the_options(self):
        self.unpack("ladle-cli", "ladle")
        for name, word, completed in [
            ("ladle-pan", "-previ", "-preview="),
            ("ladle-kitchen", "-rec", "-recursive"),
            ("ladle", "--sa", "--sample"),
        ]:
            pages = self.shell(f"man --warnings -M ../usr/share/man {name} ladle-pan")
            self.assertNotIn("warning:", pages)
            for option in re.findall(r"^  (-\w+)", self.shell(f"{name} --help"), re.MULTILINE):
                self.assertIn(option, pages)
            complete = f". ../usr/share/bash-completion/completions/{name}; set +e; COMP_WORDS=({name} %s); COMP_CWORD=%d; _ladle {name}; echo $COMPREPLY"
            self.assertEqual(self.shell(complete % (word, 1)), completed + "\n")
            self.assertEqual(self.shell(complete % ("-file = ret", 3)), "retries.kjb\n")

    def test_the_desktop_knows_it(self):
        self.unpack("ladle-cli", "ladle")
        self.assertEqual(self.shell(f"desktop-file-validate ../usr/share/applications/{ID}.desktop"), "")
        self.shell(f"appstreamcli validate --no-net ../usr/share/metainfo/{ID}.metainfo.xml")
        self.assertTrue((self.share / f"icons/hicolor/scalable/apps/{ID}.svg").exists())
        for image in re.findall(r"/docs/(.*)</image>", (self.share / f"metainfo/{ID}.metainfo.xml").read_text("utf-8")):
            self.assertTrue((SOURCE / "docs" / image).exists())
        self.shell("update-mime-database ../usr/share/mime")
        self.assertIn(
            "application/x-kettle-job",
            self.shell(f"XDG_DATA_DIRS={self.share} gio info -a standard::content-type retries.kjb"),
        )

    def test_the_designer_opens_a_sample(self):
        self.unpack("ladle-cli", "ladle")
        with subprocess.Popen(["ladle", "--sample"], env=self.environment, stderr=subprocess.PIPE) as designer:
            self.addCleanup(designer.kill)
            while designer.poll() is None and "load-orders" not in self.shell(
                "xdotool getactivewindow getwindowname || true"
            ):
                time.sleep(0.1)
            self.shell("xdotool key F9; timeout 60 sh -c 'until [ -s ../orders.db ]; do sleep 0.1; done'")
            designer.terminate()
            self.assertEqual((designer.communicate()[1], designer.returncode), (b"", 0))

    def test_the_flatpak_has_each_library_that_the_runtime_lacks(self):
        in_runtime = (
            "gio-2.0 gio-unix-2.0 gmodule-2.0 gmp gtk4 gtksourceview-5 icu-i18n icu-uc javascriptcoregtk-4.1".split()
        )
        in_runtime += "libadwaita-1 libarchive libexslt libxml-2.0 sqlite3 zlib".split()
        modules = [module["name"] for module in json.loads((SOURCE / f"flatpak/{ID}.json").read_text())["modules"]]
        text = "".join(path.read_text() for top in ("engine", "ui") for path in (SOURCE / top).rglob("meson.build"))
        for name in set(re.findall(r"\bdependency\('(.*?)'", text)) - set(in_runtime):
            self.assertIn({"libcurl": "curl", "libgsf-1": "libgsf", "odbc": "unixODBC"}.get(name, name), modules)


main()
