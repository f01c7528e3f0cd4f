"""What -check says of files that only Kettle would refuse. Kettle 9.0 gave each verdict."""

from jobs import job, script, table, tags, transformation
from running import RunningTest, rows
from tap import main

HERE = "${Internal.Entry.Current.Directory}"


def call(name):
    return "JOB", tags(specification_method="filename", filename=f"{HERE}/{name}")


def read_price(lazy):
    settings = tags(filename="in.csv", separator=",", lazy_conversion=lazy)
    return "CsvInput", settings + table(name="price", type="Number")


def calculate(function):
    cells = tags(field_name="r", calc_type=function, field_a="price", field_b="price", value_type="Number")
    return "Calculator", f"<calculation>{cells}</calculation>"


def formula(text):
    return "Formula", f"<formula>{tags(field_name='r', formula_string=text, value_type='Number')}</formula>"


class Warnings(RunningTest):
    def check(self, text, name="main.ktr"):
        self.write(name, text)
        result = self.call("LADLE_PAN", "-check", f"-file={name}")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def check_steps(self, *steps, **more):
        return self.check(transformation(*steps, **more))

    def test_values_that_kettle_cannot_load(self):
        rule = f"<rules><rule>{tags(lower_bound=1, upper_bound='', value='x')}</rule></rules>"
        ranges = "NumberRange", tags(inputField="a", outputField="b") + rule
        self.assertIn("“Below” is blank", self.check_steps(rows(a="1"), ranges))
        twice = "<parameters>" + 2 * "<parameter><name>DAY</name></parameter>" + "</parameters>"
        self.assertIn("“DAY” twice", self.check(job(more=twice), "main.kjb"))

    def test_doubled_extension(self):
        def check_output(name, extension):
            output = "TextFileOutput", f"<file>{tags(name=name, extention=extension)}</file>"
            return self.check_steps(rows(a="1"), output)

        self.assertIn("“.txt” will be added", check_output("out.csv", "txt"))
        self.assertEqual(check_output("out.csv", ""), "")
        self.assertEqual(check_output("out.2026", "txt"), "")

    def test_jobs_of_one_name(self):
        self.write("inner.kjb", job(name="Job"))
        self.write("middle.kjb", job(call("inner.kjb"), name="middle"))
        for called in "inner.kjb", "middle.kjb":
            self.assertRegex(self.check(job(call(called), name="Job"), "main.kjb"), "inner.kjb.*endless loop")
            self.assertEqual(self.check(job(call(called), name="job"), "main.kjb"), "")
        self.assertIn("under the name “Inner.kjb”", self.check(job(call("Inner.kjb")), "main.kjb"))

    def test_a_connection_that_is_only_shared(self):
        connection = f"<connection>{tags(name='shop', type='SQLITE', database='shop.db')}</connection>"
        self.environment["KETTLE_HOME"] = self.folder
        self.write(".kettle/shared.xml", f"<sharedobjects>{connection}</sharedobjects>")
        read = "TableInput", tags(connection="shop", sql="SELECT 1")
        self.assertEqual(self.check_steps(read, read).count("“shop” is only in shared.xml"), 1)
        self.assertEqual(self.check_steps(read, more=connection), "")

    def test_lazy_fields(self):
        self.assertIn("lazy conversion", self.check_steps(read_price("Y"), calculate("MULTIPLY")))
        self.assertEqual(self.check_steps(read_price("N"), calculate("MULTIPLY")), "")
        self.assertEqual(self.check_steps(read_price("Y"), calculate("COPY_FIELD")), "")

    def test_unlisted_text_columns(self):
        connection = f"<connection>{tags(name='shop', type='POSTGRESQL', server='db', database='shop')}</connection>"
        read = "TableInput", tags(connection="shop", sql="SELECT note FROM orders")
        file = "<file><name>out</name></file>"
        self.assertIn("text columns", self.check_steps(read, ("TextFileOutput", file), more=connection))
        self.assertEqual(self.check_steps(read, ("TextFileOutput", file + table(name="note")), more=connection), "")

    def test_a_number_that_is_left_a_string(self):
        kind, settings = formula("[price] * 2")
        self.assertIn("as text", self.check_steps(read_price("N"), (kind, settings.replace("Number", "String"))))
        self.assertEqual(self.check_steps(read_price("N"), (kind, settings)), "")

    def test_a_variable_that_only_ladle_fills_in(self):
        connection = f"<connection>{tags(name='shop', type='SQLITE', database='shop.db')}</connection>"
        execute = "ExecSQLRow", tags(connection="shop", sql_field="a", commit="${SIZE}")
        self.assertIn("Kettle takes no variable", self.check_steps(rows(a="1"), execute, more=connection))

    def test_settings_that_kettle_loses(self):
        load = "LoadFileInput", tags(sizeFieldName="size") + "<file><name>in.txt</name></file>" + table(
            name="text", type="String"
        )
        self.assertIn("Kettle ignores “Field for the size”", self.check_steps(load))
        value = tags(type="Timestamp", text="2024/01/02 00:00:00.000000000", isnull="N")
        condition = (
            f"<compare><condition>{tags(leftvalue='a', function='=')}<value>{value}</value></condition></compare>"
        )
        self.assertIn("Timestamp constant", self.check_steps(rows(a="1"), ("FilterRows", condition)))

    def test_a_field_without_a_name(self):
        add = "GetVariable", table(name=" ", variable="x", type="String")
        self.assertIn("field that has no name", self.check_steps(rows(a="1"), add))

    def test_formulas(self):
        self.assertIn("lack “ROUND”", self.check_steps(read_price("N"), formula("ROUND([price];1)")))
        self.assertIn("lack “-(”", self.check_steps(read_price("N"), formula("-([price])")))
        self.assertEqual(self.check_steps(read_price("N"), formula('LEN("ROUND(")-([price])')), "")

    def test_newer_javascript(self):
        gaps = {
            "let": "let b = 1",
            "=>": "[1].map(x => x)",
            "`": "var b = `x`",
            "of": "for (var b of [1]);",
            "?.": "a?.b",
            ".includes": "a.includes('x')",
            ".startsWith": "a.startsWith('x')",
            "Math.trunc": "Math.trunc(1)",
        }
        older = r"""
            // let b = x => `y`
            var b = 'let b' + "\"=>" + a.replace(/[/`]**|\.../, '') + (a ?.5 : 1), outlet = 1; /** ... */
            new java.lang.String(a).startsWith('x');
            String.prototype.repeat = function () {};
            a.repeat(2);
        """
        steps = [script(text) for text in gaps.values()]
        said = self.check_steps(rows(a="1"), *steps).splitlines()
        self.assertEqual([line.split("lacks ")[1] for line in said], [f"“{gap}”" for gap in gaps])
        self.assertEqual(self.check_steps(rows(a="1"), script(older)), "")


main()
