"""Java's encodings, the default one, and characters that an encoding lacks."""

import sqlite3
import zipfile
from contextlib import closing

from jobs import job, table, tags, transformation
from running import RunningTest, listed, rows
from tap import main

VALUES = table(name="v", column="value", type="String")


def csv_input(encoding):
    return "CsvInput", tags(filename="in", separator=",", header="N", encoding=encoding) + VALUES


def text_output(encoding, name="out"):
    return "TextFileOutput", tags(header="N", format="UNIX", encoding=encoding) + listed(name)


class Encodings(RunningTest):
    def read(self, name):
        return (self.folder / name).read_bytes()

    def set_default(self, encoding):
        self.environment["PENTAHO_DI_JAVA_OPTIONS"] = f"-Dfile.encoding={encoding}"

    def test_names_and_codes_are_javas_in_both_directions(self):
        # The bytes are those that Java 8 writes for the text and a line feed.
        for name, text, codes in [
            ("GBK", "€♁\ue000镕", "a2e3 a892 aaa1 e946 0a"),
            ("ms936", "€⊕", "80 a892 0a"),
            ("EUC_CN", "北京", "b1b1 bea9 0a"),
            ("gb18030", "𠀀", "95328236 0a"),
            ("MS950", "€碁", "a3e1 f9d6 0a"),
            ("Big5", "•¥", "a145 a244 0a"),
            ("SJIS", "\\~—〜", "5c 7e 815c 8160 0a"),
            ("MS932", "①～", "8740 8160 0a"),
            ("EUC_JP", "—丨", "a1bd 8fb0a9 0a"),
            ("ISO2022JP", "日", "1b2442 467c 1b2842 0a"),
            ("ms949", "똠", "8c63 0a"),
            ("Cp1252", "€é", "80 e9 0a"),
            ("ms874", "ก", "a1 0a"),
            ("Cp037", "A", "c1 15"),
            ("UnicodeLittle", "a", "fffe 6100 0a00"),
            ("UnicodeBig", "a", "feff 0061 000a"),
            ("UnicodeBigUnmarked", "a", "0061 000a"),
        ]:
            with self.subTest(name):
                self.write("in", bytes.fromhex(codes))
                self.assert_succeeded(self.pan(csv_input(name), text_output(name), text_output("UTF8", "plain")))
                self.assertEqual(self.read("plain").decode(), text + "\n")
                self.assertEqual(self.read("out"), bytes.fromhex(codes))

    def test_characters_span_blocks(self):
        text = "".join(f"{'北' * (i % 7)}{i}京\n" for i in range(30000)) + "a" + "京" * 100000 + "\n"
        for name in ["GBK", "GB18030", "Shift_JIS", "UTF-16LE"]:
            self.write("in", text.encode(name))
            self.assert_succeeded(self.pan(csv_input(name), text_output(name)))
            self.assertEqual(self.read("out"), text.encode(name))

    def test_a_bad_byte_names_its_line_and_the_default(self):
        for name, content in [("", b"a\nb\xe9\n"), ("GBK", b"a\n\xb1\n"), ("GBK", b"a\n\xb1"), ("MS932", b"a\n\x87")]:
            self.write("in", content)
            self.assert_failed(self.pan(csv_input(name), ("Dummy", "")), "line 2", "encoding=", "ladle.ini")

    def test_an_encoding_without_a_table_is_refused(self):
        self.write("in", "a")
        self.assert_failed(self.pan(csv_input("x-MacDingbat"), ("Dummy", "")), "x-MacDingbat", "not supported")
        self.assert_failed(self.pan(csv_input("Klingon"), ("Dummy", "")), "Klingon", "not known")

    def test_a_lacking_character_fails_each_writer_unless_it_may_be_replaced(self):
        cities = rows({"city": "Köln", "s": "in", "t": "out"}, {"city": "北x", "s": "in", "t": "out"})
        self.write("in", "Köln\n北x")
        latin = "ISO-8859-1"
        json = tags(operation_type="writetofile", jsonBloc="a", nrRowsInBloc=0, encoding=latin) + table(
            name="city", element="city"
        )
        recode = tags(filenamefield="s", targetfilenamefield="t", targetencoding=latin)
        writers = [
            (text_output(latin), "Row 2", "city"),
            (("JsonOutput", json + listed("out")), "Row 2"),
            (("ChangeFileEncoding", recode), "line 2"),
        ]
        entry = "WRITE_TO_FILE", tags(filename="out", content="北x", encoding=latin)
        for writer, *mentions in writers:
            self.assert_failed(self.pan(cities, writer), "“北” (U+5317)", "out”", "LADLE_REPLACE_UNMAPPABLE", *mentions)
        self.assert_failed(self.kitchen(entry), "U+5317")

        self.write(".kettle/kettle.properties", "LADLE_REPLACE_UNMAPPABLE=Y")
        for writer, *_ in writers:
            self.assert_succeeded(self.pan(cities, writer))
            self.assertRegex(self.read("out"), rb"(?s)K\xf6ln.*\?x")
        self.assert_succeeded(self.kitchen(entry))
        self.assertEqual(self.read("out"), b"?x")

    def test_invisible_and_supplementary_characters_count(self):
        for character in "\u200b😀":
            for name in ["GBK", "windows-1252"]:
                self.assert_failed(self.pan(rows(v=f"a{character}b"), text_output(name)), f"U+{ord(character):04X}")

    def test_steps_without_an_encoding_take_the_default(self):
        self.set_default("GBK")
        self.write("in", "北京\n".encode("gbk"))
        for reader in [
            csv_input(""),
            ("TextFileInput", listed("in") + tags(separator=",", header="N") + VALUES),
            ("FixedInput", tags(filename="in", header="N", line_feed="Y") + table(name="v", type="String", width=4)),
        ]:
            self.assert_succeeded(self.pan(reader, text_output(""), text_output("UTF-8", "plain")))
            self.assertEqual(self.read("out"), "北京\n".encode("gbk"))
            self.assertEqual(self.read("plain"), "北京\n".encode())

    def test_properties_are_in_the_default_encoding_or_in_javas_own(self):
        for default, encoding, text in [
            ("UTF-8", "utf-8", "北京😀"),
            ("UTF-8", "latin-1", "Köln"),
            ("UTF-8", "utf-16", "北京"),
            ("GBK", "gbk", "北京昞"),  # The last ends in the byte of a backslash.
            ("GBK", "utf-8-sig", "北京"),
        ]:
            self.set_default(default)
            content = f"city={text}\\u4e2d\r\n".encode(encoding)
            self.write(".kettle/kettle.properties", content)
            self.write("in", content)
            for reader in [
                [("PropertyInput", listed("in") + VALUES)],
                [("GetVariable", table(name="v", variable="${city}", type="String"))],
            ]:
                self.assert_succeeded(self.pan(*reader, text_output("UTF-8")))
                self.assertEqual(self.read("out").decode(), text + "中\n")

    def test_sql_files_are_in_the_default_encoding(self):
        connection = f"<connection>{tags(name='db', type='SQLITE', database=self.folder / 'db')}</connection>"
        entry = "SQL", tags(connection="db", sqlfromfile="T", sqlfilename="in.sql")
        step = "ExecSQLRow", tags(connection="db", sql_field="f", sqlFromfile="Y", sendOneStatement="N")
        self.write("main.kjb", job(entry, more=connection))
        self.write("main.ktr", transformation(rows(f="in.sql"), step, more=connection))
        sql = "DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT '北京昞' AS a;"
        for run in ("LADLE_KITCHEN", "-file=main.kjb"), ("LADLE_PAN", "-file=main.ktr"):
            self.set_default("GBK")
            for encoding in "gbk", "utf-8-sig":
                (self.folder / "db").unlink(missing_ok=True)
                self.write("in.sql", sql.encode(encoding))
                self.assert_succeeded(self.call(*run))
                with closing(sqlite3.connect(self.folder / "db")) as database:
                    self.assertEqual(database.execute("SELECT a FROM t").fetchall(), [("北京昞",)])
            self.set_default("UTF-8")
            for content in sql.encode("gbk"), b"SELECT 1\0 FROM t":
                self.write("in.sql", content)
                self.assert_failed(self.call(*run), "in.sql", "ladle.ini")

    def write_zip(self, name):
        """The bytes of the name are not flagged as UTF-8, and those of a second member are."""
        with zipfile.ZipFile(self.folder / "in.zip", "w") as archive:
            archive.writestr("#" * len(name), "x")
            archive.writestr("旗", "x")
        self.write("in.zip", self.read("in.zip").replace(b"#" * len(name), name))

    def test_names_in_a_zip_file_are_in_the_default_encoding(self):
        for default, codec, name in [
            ("GBK", "gbk", "北京昞.txt"),
            ("MS950", "cp950", "台北功.txt"),
            ("Cp1252", "cp1252", "Köln.txt"),
            ("UTF-8", "utf-8", "北京.txt"),
        ]:
            self.set_default(default)
            self.write_zip(name.encode(codec))
            unzip = "UNZIP", tags(zipfilename="in.zip", targetdirectory=default, createfolder="Y")
            self.assert_succeeded(self.kitchen(unzip))
            self.assertEqual({path.name for path in (self.folder / default).iterdir()}, {name, "旗"})

    def test_a_name_in_another_encoding_is_not_unpacked(self):
        self.write_zip(b"a\xb1 .txt")
        for default in "UTF-8", "GBK":
            self.set_default(default)
            unzip = "UNZIP", tags(zipfilename="in.zip", targetdirectory="to", createfolder="Y")
            self.assert_failed(self.kitchen(unzip), "in.zip", f"encoding {default}")
            self.assertEqual(list((self.folder / "to").iterdir()), [])

    def test_json_is_utf8_whatever_the_default(self):
        self.set_default("GBK")
        self.write("in", '{"a": "北京"}'.encode("gbk"))
        result = self.pan(("JsonInput", listed("in") + table(name="a", path="$.a", type="String")), ("Dummy", ""))
        self.assert_failed(result, "line 1", "not in UTF-8")
        self.assertNotIn("ladle.ini", result.stdout + result.stderr)

    def test_nul_is_refused_except_as_an_enclosure(self):
        self.write(".kettle/kettle.properties", "NUL=$[00]")
        for separator in "$[00]", "a$[00]", "${NUL}":
            writer = "TextFileOutput", tags(separator=separator) + listed("out")
            self.assert_failed(self.pan(rows(a="x", b="y"), writer), "separator", "$[00]")
        writer = "TextFileOutput", tags(separator=",", enclosure="$[00]", header="N", format="UNIX") + listed("out")
        self.assert_succeeded(self.pan(rows(a="x", b="y"), writer))
        self.assertEqual(self.read("out"), b"x,y\n")


main()
