"""Files as people save them, and what other programs make of those that Ladle writes."""

import datetime
import json
import zipfile

import openpyxl
import xlrd

from jobs import numbers, table, tags, transformation
from running import RunningTest, listed, rows
from tap import main

DAY = ("2024-02-29 13:30:00", "Date", "yyyy-MM-dd HH:mm:ss")
MOMENT = datetime.datetime(2024, 2, 29, 13, 30)


def texts(*names):
    return table(*({"name": name, "type": "String"} for name in names))


def text_input(fields=texts("id", "city"), **options):
    settings = {"separator": ",", "enclosure": '"', "header": "Y", "nr_headerlines": 1, "format": "mixed", **options}
    return "TextFileInput", f"<file>{tags(name='in', type='CSV')}</file>" + tags(**settings) + fields


def csv_input(fields, **options):
    return "CsvInput", tags(**{"filename": "in", "separator": ",", "enclosure": '"', "header": "Y", **options}) + fields


def xml_input(path="v", **options):
    return "getXMLData", listed("in") + tags(loopxpath="/r/a", **options) + table(
        name="v", xpath=path, type="String", repeat="N"
    )


def json_input(*paths):
    fields = ({"name": f"f{i}", "path": path, "type": "String", "repeat": "N"} for i, path in enumerate(paths))
    return "JsonInput", listed("in") + tags(ignoreMissingPath="Y") + table(*fields)


def excel_input(name, fields):
    return "ExcelInput", listed(name) + tags(header="N", noempty="N", stoponempty="N") + fields


def excel_writer(extension, fields="", file="", **options):
    return (
        "TypeExitExcelWriterStep",
        f"<file>{tags(name='book', extention=extension)}{file}</file>" + tags(**options) + fields,
    )


class Text(RunningTest):
    def test_encodings_under_javas_names(self):
        for java, python in {
            "GBK": "gbk",
            "GB18030": "gb18030",
            "Big5": "big5",
            "UTF-16": "utf-16",
            "MS936": "gbk",
            "": "utf-8-sig",
        }.items():
            self.write("in", 'id,city\r\n1,"北,京"\r\n2'.encode(python))
            self.assertEqual(self.output(text_input(encoding=java)), [["1", "北,京"], ["2", ""]])

    def test_any_line_end_in_the_mixed_format(self):
        for end in ["\n", "\r\n", "\r"]:
            self.write("in", end.join(["id,city", "1,北京", "2,上海"]))
            self.assertEqual(self.output(text_input(format="mixed")), [["1", "北京"], ["2", "上海"]])

    def test_a_file_that_does_not_fit_is_explained(self):
        amounts = table({"name": "id", "type": "String"}, {"name": "amount", "type": "Number"})
        for content, step, *mentions in [
            ("id,city\n1,北京\n".encode("gbk"), text_input(), "line 2", "GBK"),
            ('id,city\n1,"北京\n2,上海\n', text_input(), "line 2", "enclosure"),
            ("Sales in May\nid,amount\n1,2\n", text_input(amounts), "line 2", "amount", "header"),
            ("id;amount\n1;2,5\n", text_input(table(name="n", type="Integer")), "line 2", "separator"),
            ("id;amount\n1;1.234,5\n", text_input(amounts, separator=";"), "line 2", "decimal"),
        ]:
            self.write("in", content)
            self.assert_failed(self.pan(step, ("Dummy", "")), *mentions)

    def readers(self, **field):
        """Writes a value in a late row for each reader of files, and gives the step."""
        fields = table(name="n", **field)

        def of(value):
            self.write("in", "n\n" + "1\n" * 3000 + f'"{value}"\n')
            yield text_input(fields)
            for lazy in "NY":
                yield csv_input(fields, lazy_conversion=lazy)
            self.write("in", "n\n" + "1\n" * 3000 + f"{value}\n")
            yield csv_input(fields, lazy_conversion="Y", separator=";")
            self.write("in", value)
            for lazy in "NY":
                yield "FixedInput", tags(filename="in", lazy_conversion=lazy) + table(name="n", width=20, **field)
            self.write("in", f"n={value}")
            yield "PropertyInput", listed("in") + table(name="n", column="value", **field)
            self.write("in", json.dumps({"n": value}))
            yield "JsonInput", listed("in") + table(name="n", path="$.n", **field)
            self.write("in", f"<r>{value}</r>")
            yield "getXMLData", listed("in") + tags(loopxpath="/r") + table(name="n", xpath=".", **field)
            book = openpyxl.Workbook()
            book.active.append([value])
            book.save(self.folder / "in.xlsx")
            yield excel_input("in.xlsx", fields)

        return of

    def test_a_decimal_sign_is_not_taken_for_grouping_by_any_reader(self):
        for step in self.readers(type="Number")("2,5"):
            self.assert_failed(self.pan(step, ("Dummy", "")), "“2,5”", "decimal sign")
        for step in self.readers(type="Number", format="#,##0.#", decimal=",", group=".")("2.5"):
            self.assert_failed(self.pan(step, ("Dummy", "")), "“2.5”", "decimal sign")
        for step in self.readers(type="Integer", format="#,##0")("1,234"):
            self.assertEqual(",".join(self.output(step)[-1]), "1,234")

    def test_what_counts_as_grouping(self):
        fields = table(name="n", type="Number", trim_type="both")
        for value in ["2,50", "-2,5 ", "0,500", ",500", "1234,567", "1,2345", "1,23.5", "1,234,56"]:
            self.write("in", f"n\n1\n{value}\n")
            self.assert_failed(self.pan(csv_input(fields, separator=";"), ("Dummy", "")), "line 3", "decimal sign")
        self.write("in", "n\n1,234.5\n-12,345,678\n12,34,567\n")
        found = self.output(csv_input(fields, separator=";"))
        self.assertEqual([float(row[0]) for row in found], [1234.5, -12345678, 1234567])

    def test_a_number_that_fits_no_mask_names_the_cause(self):
        for value, cause in [("1.2345E+03", "BigNumber"), ("1,234.50", "#,##0.##"), (" 12", "trim")]:
            self.write("in", f"n\n{value}\n")
            step = csv_input(table(name="n", type="Number", format="#.##"), separator=";")
            self.assert_failed(self.pan(step, ("Dummy", "")), "line 2", value, cause)
        self.write("in", "n\n1.2345E+03\n")
        self.assertEqual(self.output(csv_input(table(name="n", type="BigNumber", format="#.##"))), [["1234.5"]])

    def test_a_header_may_have_other_names_but_not_another_order(self):
        def steps(header):
            book = openpyxl.Workbook()
            book.active.append(header.split(","))
            book.active.append(["1", "a"])
            book.save(self.folder / "in.xlsx")
            yield "ExcelInput", listed("in.xlsx") + tags(header="Y") + texts("id", "city")
            self.write("in", f"{header}\n1,a\n")
            yield csv_input(texts("id", "city"))
            yield text_input()
            self.write("in", f"city\n{header}\nunit,unit\n1,a\n")
            if "city" in header.lower():
                yield text_input(nr_headerlines=3)

        for header in ["id,city", "ID, City ,id", "key,town", "id,town,more"]:
            for step in steps(header):
                self.assertEqual(self.output(step), [["1", "a"]])
        for header, column in [("city,id", 2), ("id,new, CITY", 3)]:
            for step in steps(header):
                self.assert_failed(self.pan(step, ("Dummy", "")), "header", f"in column {column}")

    def test_values_may_show_that_the_header_is_wrong(self):
        fields = table({"name": "id", "type": "Integer", "format": "#"}, {"name": "city", "type": "String"})
        self.write("in", "city,id\n1,a\n2,b\n")
        for step in [csv_input(fields), text_input(fields)]:
            self.assertEqual(self.output(step), [["1", "a"], ["2", "b"]])

    def test_fixed_rows_do_not_slip(self):
        fields = table(*({"name": name, "type": "String", "width": 3, "trim_type": "both"} for name in "ab"))
        step = "FixedInput", tags(filename="in", line_feed="Y") + fields
        for content in ["\ufeff1  北\r\n2  b\n", "1  北2  b  "]:
            self.write("in", content)
            self.assertEqual(self.output(step), [["1", "北"], ["2", "b"]])
        for content, line in [("1  a\n2  b  \n", 1), ("1  a    \n2  b  \n", 2)]:
            self.write("in", content)
            self.assert_failed(self.pan(step, ("Dummy", "")), f"line {line}", "widths")

    def test_line_breaks_in_an_enclosure_stay_as_they_are(self):
        for form, end in [("mixed", "\n"), ("mixed", "\r\n"), ("mixed", "\r"), ("DOS", "\r\n"), ("Unix", "\n")]:
            value = f'one{end}{end}"two"\rthree{end}'
            self.write("in", end.join(["id,city", '1,"%s"' % value.replace('"', '""'), "2,b"]))
            self.assertEqual(self.output(text_input(format=form, noempty="Y")), [["1", value], ["2", "b"]])

    def test_blank_lines_of_one_column_are_kettles_nulls(self):
        # Kettle takes any two line end characters as the end of one row.
        for content, expected in [("1;;2;", "1-2"), ("1;;;2", "1--2"), ("1;;", "1-"), (";1;", "-1")]:
            for end, halve in [("\r\n", False), ("\n", True)]:
                self.write("in", f"a;{content}".replace(";", end))
                found = "".join(row[0] if row else "-" for row in self.output(csv_input(texts("a"))))
                self.assertEqual(found, expected.replace("-", "", 1) if halve else expected)


class Xml(RunningTest):
    def test_the_file_says_its_encoding_or_else_the_step_does(self):
        for head, encoding, option in [
            ("<?xml version='1.0' encoding='GBK'?>", "gbk", "UTF-8"),
            ("", "gbk", "GBK"),
            ("", "utf-16", ""),
            ("", "utf-8-sig", ""),
        ]:
            self.write("in", f"{head}<r><a><v>北京</v></a></r>".encode(encoding))
            self.assertEqual(self.output(xml_input(encoding=option)), [["北京"]])
        self.write("in", "<r>\n<a><v>北京</v></a></r>".encode("gbk"))
        self.assert_failed(self.pan(xml_input(), ("Dummy", "")), "line 2", "GBK")

    def test_entities_stay_inside_and_bounded(self):
        self.write("other", "outside")
        self.write("in", '<!DOCTYPE r SYSTEM "gone.dtd" [<!ENTITY e "北">]><r><a><v>&e;京</v></a></r>')
        self.assertEqual(self.output(xml_input()), [["北京"]])
        growing = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
        for content, mention in [
            ('<!DOCTYPE r [<!ENTITY e SYSTEM "other">]><r><a><v>&e;</v></a></r>', "not fetched"),
            (f'<!DOCTYPE r [<!ENTITY e0 "x">{growing}]><r>&e12;</r>', "faulty"),
            ("<r>" * 2000, "1000 deep"),
            ("", "in”"),
        ]:
            self.write("in", content)
            for step in [xml_input(), ("XMLInputStream", tags(filename="in"))]:
                self.assert_failed(self.pan(step, ("Dummy", "")), mention)

    def test_pruning_keeps_what_is_above(self):
        self.write("in", "<r>\n<t>T</t>" + "".join(f"\n <a><v>{i}</v></a>" for i in range(30000)) + "</r>")
        self.assertEqual(self.output(xml_input("concat(../t, v)", prunePath="/r/a")), [[f"T{i}"] for i in range(30000)])


class Json(RunningTest):
    def test_a_large_list_streams_in_order(self):
        self.write("in", json.dumps({"n": [1], "all": [{"a": i, "b": {"c": f"北{i}"}} for i in range(40000)]}))
        found = self.output(json_input("$.all[*].a", "$.all[*].b.c", "$.all[*].gone.x"))
        self.assertEqual(found, [[str(i), f"北{i}", ""] for i in range(40000)])

    def test_each_line_may_be_a_document(self):
        self.write("in", '\ufeff{"a": 1}\r\n{"a": [2]}')
        self.assertEqual(self.output(json_input("a")), [["1"], ["[2]"]])

    def test_filters(self):
        self.write("in", '{"most": 2, "all": [{"n": 1, "s": "Ab"}, {"n": 2}, {"n": 3, "s": "c"}]}')
        for test, expected in {
            "@.n <= $.most": "12",
            "!@.s": "2",
            "@.s =~ /a./i || @.n in [3]": "13",
            "@.s != 'c'": "12",
        }.items():
            self.assertEqual(self.output(json_input(f"$.all[?({test})].n")), [[digit] for digit in expected])

    def test_faults_are_placed(self):
        for content, *mentions in [('{"a":\n\n 1,}', "line 3", "faulty"), ("[" * 2000, "1000 deep"), ("", "faulty")]:
            self.write("in", content)
            self.assert_failed(self.pan(json_input("$.a"), ("Dummy", "")), *mentions)
        self.assert_failed(self.pan(json_input("$.a[?(@.b"), ("Dummy", ""), flags=["-check"]), "ends too early")


class Spreadsheets(RunningTest):
    def test_the_other_date_system_gaps_and_merged_cells(self):
        book = openpyxl.Workbook()
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
        book.active["A1"], book.active["C1"], book.active["A3"] = "wide", MOMENT, "=1+1"
        book.active["C1"].number_format = 'yyyy"年"m"月"d"日"'
        book.active.merge_cells("A1:B1")
        book.save(self.folder / "in.xls")
        found = self.output(excel_input("in.xls", texts("a", "b", "c")))
        self.assertEqual(found, [["wide", "", "2024/02/29 13:30:00.000"], [""] * 3, [""] * 3])

    def test_what_is_no_workbook_is_named(self):
        self.write("in.xls", "<html><table/></html>")
        self.assert_failed(self.pan(excel_input("in.xls", texts("a")), ("Dummy", "")), "in.xls", "HTML")
        with zipfile.ZipFile(self.folder / "in.xls", "w") as archive:
            archive.writestr("a", "")
        self.assert_failed(self.pan(excel_input("in.xls", texts("a")), ("Dummy", "")), "in.xls", "workbook")

    def test_text_stays_text_unless_it_is_marked(self):
        fields = table(
            {"name": "a"}, {"name": "b", "formula": "Y"}, {"name": "c", "format": "yyyy-mm-dd"}, {"name": "d"}
        )
        self.assert_succeeded(
            self.pan(rows(a="=1+1", b="1+1", c=DAY, d=" <&> "), excel_writer("xlsx", fields, tags(autosizecolums="Y")))
        )
        sheet = openpyxl.load_workbook(self.folder / "book.xlsx").active
        self.assertEqual(
            [(cell.value, cell.data_type) for cell in sheet[1]],
            [("=1+1", "s"), ("=1+1", "f"), (MOMENT, "d"), (" <&> ", "s")],
        )
        self.assertGreater(sheet.column_dimensions["C"].width, 19)

    def test_a_template_keeps_its_styles_formulas_and_other_sheets(self):
        book = openpyxl.Workbook()
        book.active.title = "Model"
        book.active["A2"], book.active["C2"], book.active["A5"] = "left", "=B2*2", "below"
        book.active["B2"].font = openpyxl.styles.Font(bold=True)
        book.create_sheet("Other")["A1"] = "kept"
        book.save(self.folder / "model.xlsx")
        template = f"<template>{tags(enabled='Y', filename='model.xlsx', sheet_enabled='Y', sheetname='Model', hidden='Y')}</template>"
        file = tags(sheetname="五月", protect_sheet="Y", password="x")
        step = excel_writer(
            "xlsx",
            table(name="n", styleCell="B2", format="0.0") + template,
            file,
            startingCell="B2",
            makeSheetActive="Y",
        )
        self.assert_succeeded(self.pan(*numbers(2), step))
        book = openpyxl.load_workbook(self.folder / "book.xlsx")
        self.assertEqual(
            (book.sheetnames, book["Model"].sheet_state, book["Other"]["A1"].value),
            (["Model", "Other", "五月"], "hidden", "kept"),
        )
        self.assertEqual(
            list(book.active.values)[1:], [("left", 1, "=B2*2"), (None, 2, None), (None,) * 3, ("below", None, None)]
        )
        self.assertEqual(
            (book.active["B3"].font.bold, book.active["B3"].number_format, book.active.protection.password),
            (True, "0.0", "CEBA"),
        )

    def test_xls_files_grow_by_rows_and_sheets(self):
        long = "长🍵" * 9000
        self.assert_succeeded(
            self.pan(
                rows(s=long, d=DAY, n=1.5),
                (
                    "ExcelOutput",
                    f"<file>{tags(name='book', extention='xls')}</file>"
                    + tags(header="Y")
                    + f"<custom>{tags(header_font_bold='Y')}</custom>",
                ),
            )
        )
        self.assert_succeeded(self.pan(rows(s="last"), excel_writer("xls", appendLines="Y")))
        self.assert_succeeded(self.pan(rows(s="first"), excel_writer("xls", rowWritingMethod="push")))
        self.assert_succeeded(
            self.pan(rows(*({"s": f"北{i}"} for i in range(3000))), excel_writer("xls", file=tags(sheetname="More")))
        )
        book = xlrd.open_workbook(self.folder / "book.xls", formatting_info=True)
        first, more = book.sheets()
        self.assertEqual(first.col_values(0), ["first", "s", long, "last"])
        self.assertEqual(xlrd.xldate_as_datetime(first.cell_value(2, 1), 0), MOMENT)
        self.assertEqual(book.font_list[book.xf_list[first.cell_xf_index(1, 0)].font_index].weight, 700)
        self.assertEqual(more.col_values(0), [f"北{i}" for i in range(3000)])
        self.assertEqual(self.output(excel_input("book.xls", texts("a")))[2:5], [[long], ["last"], ["北0"]])

    def test_a_full_sheet_leaves_the_old_file(self):
        self.write("book.xls", "old")
        self.assert_failed(
            self.pan(*numbers(70000), excel_writer("xls", file=tags(if_file_exists="new"))), "65536 rows"
        )
        self.assertEqual([path.read_text() for path in self.folder.glob("*book*")], ["old"])


class Project(RunningTest):
    def test_causes_are_ordered_by_the_files_that_they_block(self):
        for name, kinds in {
            "a": ["SapInput"],
            "sub/b": ["MongoDbInput"] * 2,
            "sub/c": ["MongoDbInput"],
            "ready": ["Dummy"],
        }.items():
            self.write(f"project/{name}.ktr", transformation(*numbers(1), *((kind, "") for kind in kinds)))
        self.write("project/z.KJB", "<job>")
        result = self.call("LADLE_PAN", "-check", "-file=project")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(
            result.stdout,
            r"^1 of 5 files are ready\n\n2 files: .*MongoDbInput.*\n.*b.ktr\n.*c.ktr\n\n1 file: .*SapInput.*\n.*\n\n1 file: .*z.KJB",
        )


main()
