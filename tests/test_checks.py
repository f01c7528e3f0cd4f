"""What -check says of a file or a folder, and what it keeps quiet about."""

import shutil
from pathlib import Path

from jobs import job, script, table, tags, transformation
from running import RunningTest, listed, rows
from tap import main

SAMPLES = Path(__file__).parent / "checks"
HERE = "${Internal.Entry.Current.Directory}"


def write_to(name):
    return "TextFileOutput", listed(name)


def shell(text):
    return "SHELL", tags(insertScript="Y", script=text)


def parameters(**values):
    lines = "".join(f"<parameter>{tags(name=n, value=v, default_value=v)}</parameter>" for n, v in values.items())
    return f"<parameters>{lines}</parameters>"


class Checking(RunningTest):
    def check(self, name, *flags, status=0):
        result = self.call("LADLE_PAN", "-check", f"-file={name}", *flags)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout


class NotReady(Checking):
    def test_a_project_from_windows(self):
        shutil.copytree(SAMPLES / "windows", self.folder / "project")
        self.assertRegex(self.check("project/win.ktr", status=1), r"error: Write: The drive D:")
        self.assertRegex(self.check("project/winin.ktr", status=1), r"error: Read: The drive D:")
        said = self.check("project/win.kjb", status=1)
        self.assertRegex(said, r"error: Sh: “D:\\etl\\load.bat” runs only on Windows")
        self.assertRegex(said, r"error: T: The called file “.*/project/missing.ktr” does not exist")
        self.assertEqual(said.count("error: T2: "), 1)
        self.assertRegex(self.check("project", status=1), r"^0 of 3 files are ready\n\n3 files: The drive D:")
        for name in "win.ktr", "winin.ktr":
            self.assert_failed(self.call("LADLE_PAN", f"-file=project/{name}"), "The drive D:")
        self.assertEqual(list(self.folder.rglob("D:*")), [])

        self.write("project/ladle.ini", "[Folders]\nD:=.")
        self.assertRegex(self.check(".", status=1), r"(?s)^2 of 3 files are ready.*project/etl/load.ktr")

    def test_a_drive_is_seen_through_variables(self):
        self.write("a.ktr", transformation(rows(a="x"), write_to(r"E:\out\${DAY}")))
        self.write("b.ktr", transformation(rows(a="x"), write_to("${OUT}/rows")))
        self.write("c.kjb", job(("SET_VARIABLES", table(variable_name="OUT", variable_value=r"\\files\out"))))
        self.assertIn("The drive E:", self.check("a.ktr", status=1))
        self.assertIn(r"The share \\files\out", self.check("b.ktr", status=1))

    def test_a_folder_for_temporary_files_needs_no_mapping(self):
        sort = "SortRows", tags(directory=r"C:\Temp", sort_size=1) + table(name="a", ascending="Y")
        self.assertEqual(self.output(rows({"a": "y"}, {"a": "x"}), sort), [["x"], ["y"]])
        self.assertEqual(self.check("main.ktr"), "")

    def test_scripts_for_windows(self):
        for text in "@ECHO OFF\ndir", r"copy C:\in\a.txt .", "cd etl\ncall load.bat 1", r'"C:\Program Files\x"':
            with self.subTest(text):
                self.write("main.kjb", job(shell(text)))
                self.assertIn("written for Windows", self.check("main.kjb", status=1))
        for text in r'printf "A:\n"', r"# was C:\etl\load.bat", "rm old.bat", "n=1; echo ${n}":
            with self.subTest(text):
                self.write("main.kjb", job(shell(text)))
                self.assertEqual(self.check("main.kjb"), "")

    def test_encodings_and_drivers(self):
        self.environment["ODBCSYSINI"] = self.folder
        self.write("main.ktr", transformation(rows(a="x"), ("TextFileOutput", tags(encoding="KLINGON") + listed("a"))))
        self.assertIn("“KLINGON”", self.check(".", status=1))
        for settings, mention in (
            (tags(type="ORACLE", server="db"), "No ODBC driver for Oracle"),
            (tags(type="MSSQL", access="ODBC", database="erp"), "data source “erp”"),
            (tags(type="SQLITE", database=r"D:\shop.db"), "The drive D:"),
        ):
            with self.subTest(mention):
                connection = f"<connection><name>db</name>{settings}</connection>"
                query = "TableInput", tags(connection="db", sql="SELECT 1")
                self.write("main.ktr", transformation(query, more=connection))
                self.assertIn(mention, self.check(".", status=1))
        self.write("odbcinst.ini", "[Oracle 21]\nDriver=none.so\n")
        connection = f"<connection>{tags(name='db', type='ORACLE', server='db')}</connection>"
        self.write("main.ktr", transformation(query, more=connection))
        self.check(".")


class Quiet(Checking):
    def test_files_that_run_have_no_errors(self):
        shutil.copytree(SAMPLES / "false-alarms", self.folder / "project")
        self.assertEqual(self.check("project"), "5 of 5 files are ready\n")
        for path in sorted(self.folder.glob("project/*.ktr")):
            with self.subTest(path.name):
                self.assertNotIn(": error: ", self.check(path))
                self.assert_succeeded(self.call("LADLE_PAN", f"-file={path}"))

    def test_a_missing_field_is_an_error_only_where_rows_must_come(self):
        condition = f"<compare><condition>{tags(leftvalue='a', function='IS NOT NULL')}</condition></compare>"
        two_ways = "FilterRows", tags(send_true_to="s2", send_false_to="s3") + condition
        sort = "SortRows", table(name="nothing")
        steps = rows(a="x"), two_ways, ("Dummy", ""), sort
        self.write("main.ktr", transformation(*steps, hops=[(0, 1), (1, 2), (1, 3)]))
        self.assertIn("warning: s3: The field “nothing”", self.check("main.ktr"))
        self.write("main.ktr", transformation(rows(a="x"), sort))
        self.assertIn("error: s1: The field “nothing”", self.check("main.ktr", status=1))

    def test_entries_that_start_does_not_lead_to(self):
        text = job(("SUCCESS", ""), ("TALEND_JOB_EXEC", ""), ("TRANS", tags(filename=r"D:\a.ktr")))
        self.write("main.kjb", text.replace("<from>e1</from>", "<from>e1</from><enabled>N</enabled>"))
        self.assertIn("warning: e2: ", self.check("main.kjb", "-recursive"))
        self.assert_succeeded(self.call("LADLE_KITCHEN", "-file=main.kjb"))

    def test_a_called_file_that_only_a_run_can_name(self):
        calls = ("TRANS", tags(filename="${DIR}/a.ktr")), ("TRANS", tags(filename="${GIVEN}/a.ktr"))
        self.write("main.kjb", job(*calls, more=parameters(GIVEN="")))
        self.assertIn("only a run knows", self.check("main.kjb", "-recursive"))

    def test_an_undefined_variable_is_named_once(self):
        self.write("a.ktr", transformation(rows(a="x"), write_to("${OUT}/a"), write_to("${OUT}/b")))
        self.write("b.ktr", transformation(rows(a="x"), write_to("${OUT}/c")))
        self.write("main.kjb", job(("TRANS", tags(filename="a.ktr")), ("TRANS", tags(filename="b.ktr"))))
        for arguments in ["a.ktr"], ["main.kjb", "-recursive"], ["."]:
            with self.subTest(arguments):
                self.assertEqual(self.check(*arguments).count("OUT"), 1)

    def test_a_variable_that_the_project_sets_is_not_named(self):
        names = "${DECLARED}${PASSED}${ENTRY}${FILE}${STEP}${SCRIPT}${OTHER}"
        self.write("all/shop/load/a.ktr", transformation(rows(a="x"), write_to(names)))
        self.write("all/shop/jobs/site.properties", "FILE=1")
        setting = "SET_VARIABLES", tags(filename=HERE + "/site.properties") + table(variable_name="ENTRY")
        call = "TRANS", tags(filename=HERE + "/../load/a.ktr") + parameters(PASSED="1")
        self.write("all/shop/jobs/main.kjb", job(setting, call, more=parameters(DECLARED="")))
        steps = script("setVariable('SCRIPT', '1', 'r');"), ("SetVariable", table(variable_name="STEP"))
        self.write("all/shop/setup.ktr", transformation(rows(a="x"), *steps))
        self.write("all/unrelated/main.kjb", job(more=parameters(OTHER="")))
        self.assertRegex(self.check("all/shop/load/a.ktr"), r"\A.*“OTHER” is not defined\n\Z")
        self.write("all/ladle.ini", "")
        self.assertEqual(self.check("all/shop/load/a.ktr"), "")


main()
