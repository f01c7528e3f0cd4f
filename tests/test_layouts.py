"""Inputs of unlike layout, and half-configured steps that get no row."""

import tap
from jobs import script, table, tags, transformation
from running import RunningTest, listed, rows

DUMMY = ("Dummy", "")
NARROW = rows({"id": 1, "name": "a"}, {"id": 2, "name": "b"})
WIDE = rows(id=3, name="c", extra="x")
RETYPED = rows(id=3, name=7)
NOTHING = ("FilterRows", f"<compare><condition>{tags(leftvalue='id', function='IS NULL')}</condition></compare>")


def write(*names):
    fields = table(*({"name": name} for name in names)) if names else ""
    return "TextFileOutput", tags(separator=",", header="N", format="UNIX") + listed("output") + fields


def remove(name):
    return "SelectValues", f"<fields><remove>{tags(name=name)}</remove></fields>"


class LayoutsTest(RunningTest):
    def meet(self, first, second, *after, flags=()):
        """Runs s0 and s1 into s2, which the other steps follow."""
        hops = [(0, 2), *((i, i + 1) for i in range(1, len(after) + 1))]
        return self.flow([first, second, *after], hops, flags)

    def flow(self, steps, hops, flags=()):
        self.write("main.ktr", transformation(*steps, hops=hops))
        return self.call("LADLE_PAN", "-file=main.ktr", *flags)

    def assert_wrote(self, result, *lines):
        self.assert_succeeded(result)
        self.assertEqual(sorted((self.folder / "output").read_text().split()), list(lines))

    def test_unread_fields_may_differ(self):
        sort = ("SortRows", table(name="id", ascending="Y"))
        group = ("MemoryGroupBy", "<group><field><name>id</name></field></group>")
        for first, second in (NARROW, WIDE), (WIDE, NARROW), (NARROW, RETYPED):
            self.assert_wrote(self.meet(first, second, sort, write("id")), "1", "2", "3")
            self.assert_wrote(self.meet(first, second, group, write()), "1", "2", "3")
        self.assert_wrote(self.meet(NARROW, WIDE, DUMMY, remove("extra"), write()), "1,a", "2,b", "3,c")

    def test_reading_a_field_that_differs_fails(self):
        readers = [
            write(),
            write("id", "name"),
            script("var copy = name;", copy="String"),
            script("var copy = row[1];", copy="String"),
            ("Formula", f"<formula>{tags(field_name='copy', formula_string='[name]', value_type='String')}</formula>"),
            ("FilterRows", NOTHING[1].replace(">id<", ">NAME<")),
            ("RowsToResult", ""),
        ]
        for reader in readers:
            with self.subTest(reader=reader):
                result = self.meet(NARROW, RETYPED, DUMMY, reader)
                self.assert_failed(result, "“s0”", "“s1”", "“name” (String)", "“name” (Integer)", "“s3” reads it")

    def test_steps_that_list_no_field_read_all(self):
        for kind in "Unique", "UniqueRowsByHashSet", "WriteToLog", "IfNull":
            with self.subTest(kind):
                self.assert_failed(self.meet(NARROW, WIDE, DUMMY, (kind, "")), "“extra”", "missing")

    def test_fields_meet_by_position_unless_one_has_moved(self):
        self.assert_wrote(self.meet(NARROW, rows(key=3, title="c"), write()), "1,a", "2,b", "3,c")
        moved = rows(a="1", b="2"), rows(b="2", a="1")
        self.assert_failed(self.meet(*moved, write("a")), "“a” (String)", "“b” (String)")

    def test_lost_values_do_not_return_under_another_name(self):
        steps = [rows(id=9, name="n", other="o"), NARROW, WIDE, DUMMY, DUMMY, write("other")]
        self.assertGreater(self.flow(steps, [(0, 4), (1, 3), (2, 3), (3, 4), (4, 5)]).returncode, 0)

    def test_an_input_without_rows_does_not_count(self):
        hops = [(0, 1), (1, 3), (2, 3)]
        self.assert_wrote(self.flow([NARROW, NOTHING, WIDE, write()], hops), "3,c,x")
        self.assert_wrote(self.flow([WIDE, NOTHING, NARROW, write()], hops), "1,a", "2,b")

    def test_safe_mode_takes_no_difference(self):
        for other in WIDE, RETYPED, rows(key=3, title="c"):
            self.assert_failed(self.meet(NARROW, other, DUMMY, flags=["-safemode"]), "differ in layout")
        self.assert_succeeded(self.meet(NARROW, rows(ID=3, name="c"), DUMMY, flags=["-safemode"]))

    def test_check_warns_only_of_a_field_that_is_read(self):
        quiet = self.meet(NARROW, WIDE, write("id"), flags=["-check"])
        self.assert_succeeded(quiet)
        self.assertNotIn("layout", quiet.stdout + quiet.stderr)
        warned = self.meet(NARROW, WIDE, write(), flags=["-check"])
        self.assert_succeeded(warned)
        self.assertRegex(warned.stdout + warned.stderr, "warning: s2: .*“extra”")

    def test_missing_settings_count_from_the_first_row(self):
        bare = (
            "Mail SFTPPut HTTP HTTPPOST Rest ProcessFiles ZipFile ChangeFileEncoding PropertyOutput XSLT XSDValidator"
        )
        named = "FileExists FileLocked WebServiceAvailable MailValidator"
        steps = [(kind, "") for kind in bare.split()] + [(kind, tags(resultfieldname="r")) for kind in named.split()]
        for step in steps:
            with self.subTest(step[0]):
                self.assert_succeeded(self.pan(NARROW, NOTHING, step))
                result = self.pan(NARROW, step)
                self.assertEqual(result.returncode, 1)
                self.assertIn("is not set", result.stderr)

    def test_rows_to_look_up_are_no_first_row(self):
        key = f"<lookup><key>{tags(name='gone', field='id')}</key></lookup>"
        steps = [NARROW, NOTHING, WIDE, ("StreamLookup", "<from>s2</from>" + key)]
        self.assert_succeeded(self.flow(steps, [(0, 1), (1, 3), (2, 3)]))


if __name__ == "__main__":
    tap.main()
