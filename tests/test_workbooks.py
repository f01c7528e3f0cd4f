"""Workbooks as report writers make them, and numbers that a cell cannot hold."""

import io
import struct
import zipfile

import openpyxl
import xlrd

from jobs import table, tags
from running import RunningTest, listed, rows
from tap import main

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SECTOR = 512
END_OF_CHAIN, FREE = -2, -1


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as writer:
        for name, text in members.items():
            writer.writestr(name, text)
    return content.getvalue()


def relations(**targets):
    items = (f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(items)}</Relationships>"


def xlsx(sheet_data):
    """Its parts have unusual names, its styles are listed but absent, and it has a module of macros."""
    sheets = '<sheet name="Module" r:id=""/><sheet name="S" r:id="worksheet"/>'
    return archive(
        {
            "_rels/.rels": relations(officeDocument="/main.xml"),
            "_rels/main.xml.rels": relations(worksheet=r"s\1.xml", styles="no.xml", sharedStrings="/t.xml"),
            "main.xml": f'<workbook xmlns:r="{RELATION}"><sheets>{sheets}</sheets></workbook>',
            "t.xml": "<sst><si><t>first</t></si><si><t>_xD83D__xDE00_</t></si></sst>",
            "s/1.xml": f"<worksheet><sheetData>{sheet_data}</sheetData></worksheet>",
        }
    )


def container(name, stream):
    """A compound file with one stream, which is padded to be too long for the small sectors."""

    def entry(title, kind, child, start, size):
        units = (title + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", units, len(units), kind, 1, FREE, FREE, child, start, size)

    size = 8 * SECTOR
    header = struct.pack("<8s16x5H10x", bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9i", 1, 1, 0, size, END_OF_CHAIN, 0, END_OF_CHAIN, 0, 0)
    chains = struct.pack("<10i", -3, END_OF_CHAIN, *range(3, 10), END_OF_CHAIN)
    folder = entry("Root Entry", 5, 1, END_OF_CHAIN, 0) + entry(name, 2, FREE, 2, size)
    return (
        header.ljust(SECTOR, b"\xff")
        + chains.ljust(SECTOR, b"\xff")
        + folder.ljust(SECTOR, b"\0")
        + stream.ljust(size, b"\0")
    )


def record(kind, layout="", *values):
    data = struct.pack("<" + layout, *values)
    return struct.pack("<HH", kind, len(data)) + data


def excel_95(page, text, more=b""):
    """A row of a label, a rich text, a formula's text and a date. The sheet's offset is wrong."""
    counted = f"H{len(text)}s", len(text), text
    book = record(0x809, "4H", 0x500, 5, 0, 0) + more + record(0x42, "H", page)
    book += record(0x41E, "HB3s", 164, 3, b"d-m") + record(0xE0, "HH12x", 0, 164)
    book += record(0x85, f"IHB{len(text)}s", 0, 0, len(text), text) + record(0x0A)
    sheet = record(0x809, "4H", 0x500, 0x10, 0, 0)
    sheet += record(0x204, "3H" + counted[0], 0, 0, 0, *counted[1:])
    sheet += record(0xD6, "3H" + counted[0] + "B", 0, 1, 0, *counted[1:], 0)
    sheet += record(0x06, "3H6xH8x", 0, 2, 0, 0xFFFF) + record(0x207, *counted)
    sheet += record(0x203, "3Hd", 0, 3, 0, 45356) + record(0x0A)
    return container("Book", book + sheet)


def excel_input(*kinds, name="in.xls", **options):
    """Each kind is a type, and may have a mask after a colon."""
    fields = (
        {"name": f"f{i}", "type": kind.partition(":")[0], "format": kind.partition(":")[2]}
        for i, kind in enumerate(kinds)
    )
    return "ExcelInput", listed(name) + tags(header="N", noempty="Y", stoponempty="N", **options) + table(*fields)


def number_cells(*numbers):
    return "<row>" + "".join(f"<c><v>{number}</v></c>" for number in numbers) + "</row>"


class Reading(RunningTest):
    def test_excel_95_in_its_code_page(self):
        for page, codec, text, encoding in [
            (936, "gbk", "北京", ""),
            (1252, "cp1252", "é€", ""),
            (1251, "cp1251", "да", ""),
            (0x8000, "mac-roman", "é", ""),
            (950, "big5", "台北", ""),
            (850, "cp850", "é", ""),
            (1252, "gbk", "北京", "GBK"),
        ]:
            self.write("in.xls", excel_95(page, text.encode(codec)))
            step = excel_input("String", "String", "String", "String:yyyy-MM-dd", encoding=encoding, sheetfield="s")
            self.assertEqual([value.rstrip() for value in self.output(step)[0]], [text, text, text, "2024-03-05", text])

    def test_loosely_written_cells(self):
        cells = (
            '<c r="A3" t="s"><v> 1 </v></c><c><is><t>untyped</t></is></c><c t="inlineStr"><is><t>a</t></is><v>0</v></c>'
        )
        cells += '<c><v>12,5</v></c><c t="d"><v>12:30</v></c><c t="e"><v>#N/A</v></c><c><v>2</v><is><t>two</t></is></c>'
        self.write("in.xls", xlsx(f"<row>{cells}</row>"))
        found = self.output(excel_input(*["String"] * 6, "Integer:0", sheetrownumfield="n"))
        self.assertEqual([value.strip() for value in found[0]], ["😀", "untyped", "a", "12,5", "12:30", "", "2", "3"])

    def test_an_empty_row_ends_the_sheet_if_both_options_are_absent(self):
        self.write("in.xls", xlsx(number_cells(1) + "<row/>" + number_cells(2)))
        fields = listed("in.xls") + table(name="a", type="Integer", format="0")
        self.assertEqual(self.output(("ExcelInput", fields + tags(noempty="Y"))), [["1"], ["2"]])
        self.assertEqual(self.output(("ExcelInput", fields)), [["1"]])

    def test_a_fraction_in_an_integer_field_is_rounded_with_a_warning(self):
        self.write("in.xls", xlsx(number_cells(12.75)))
        self.assertEqual(self.output(excel_input("Integer:0")), [["13"]])
        result = self.pan(excel_input("Integer:0"), ("Dummy", ""))
        self.assertIn("“12.75”: an Integer rounds it", result.stdout + result.stderr)

    def test_long_numbers_keep_their_digits(self):
        numbers = ["1234567890123456789", "-1234567890123456789012345", "9007199254740993"]
        self.write("in.xls", xlsx(number_cells(*numbers)))
        self.assertEqual(self.output(excel_input("Integer:0", "BigNumber:0", "String:0")), [numbers])

    def test_numbers_in_date_fields(self):
        self.write("in.xls", xlsx(number_cells(45356.5, 45356, 202403, 5032024, 1709568000000)))
        masks = "yyyy-MM-dd HH:mm", "yyyyMMdd", "yyyyMM", "ddMMyyyy", "yyyy-MM-dd"
        self.assertEqual(
            self.output(excel_input(*(f"Date:{mask}" for mask in masks))),
            [["2024-03-05 12:00", "20240305", "202403", "05032024", "2024-03-05"]],
        )
        self.write("in.xls", xlsx(number_cells(20240305)))
        self.assert_failed(self.pan(excel_input("Date:yyyy-MM-dd")), "A1", "f0", "20240305")

    def test_other_files_are_named(self):
        html = "<html><table><tr><td>1</td></tr></table></html>"
        for content, cause in [
            (b"", "empty"),
            (html, "HTML"),
            (html.encode("utf-16"), "HTML"),
            ("MIME-Version: 1.0\r\n", "HTML"),
            ('\ufeff<?xml version="1.0"?><Workbook><Table/></Workbook>', "but XML"),
            ("PK,城市\r\n1,2\r\n", "CSV"),
            ("\ta\tb".encode("utf-16-le"), "CSV"),
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not an xls"),
            (record(0x09, "HH", 2, 0x10), "Excel 4"),
            (archive({"_rels/.rels": relations(officeDocument="xl/workbook.bin")}), "xlsb"),
            (archive({"a.txt": ""}), "no workbook"),
            (container("WordDocument", b""), "no workbook"),
            (container("EncryptedPackage", b""), "encrypted"),
            (excel_95(1252, b"a", more=record(0x2F, "HH", 1, 2)), "encrypted"),
            (archive({"content.xml": "?", "META-INF/manifest.xml": "<m><encryption-data/></m>"}), "encrypted"),
        ]:
            with self.subTest(cause):
                self.write("in.xls", content)
                self.assert_failed(self.pan(excel_input("String")), "in.xls", cause)


class Writing(RunningTest):
    def test_long_numbers_become_text(self):
        third = "0." + "3" * 30
        columns = [
            ("Integer", "1234567890123456789", "", "1234567890123456789"),
            ("Integer", "9223372036854775807", "0", "9223372036854775807"),
            ("Integer", "9007199254740992", "", 9007199254740992),
            ("BigNumber", "12345678901234567890.12", "0.00", "12345678901234567890.12"),
            ("BigNumber", "0.1000000000000000000000", "", 0.1),
            ("BigNumber", third, "", third),
            ("BigNumber", third, "0.00", 1 / 3),
        ]
        source = rows({f"f{i}": (text, kind, "#.#") for i, (kind, text, _, _) in enumerate(columns)})
        fields = table(*({"name": f"f{i}", "format": column[2]} for i, column in enumerate(columns)))
        for step, extension in ("TypeExitExcelWriterStep", "xlsx"), ("ExcelOutput", "xls"):
            result = self.pan(source, (step, f"<file>{tags(name='book', extention=extension)}</file>" + fields))
            self.assert_succeeded(result)
            self.assertIn("“f0”", result.stdout + result.stderr)
        expected = [column[3] for column in columns]
        self.assertEqual([cell.value for cell in openpyxl.load_workbook(self.folder / "book.xlsx").active[1]], expected)
        self.assertEqual(xlrd.open_workbook(self.folder / "book.xls").sheet_by_index(0).row_values(0), expected)

    def test_excel_95_is_no_template(self):
        self.write("old.xls", excel_95(1252, b"a"))
        options = f"<file>{tags(name='book', extention='xls')}</file><template>{tags(enabled='Y', filename='old.xls')}</template>"
        self.assert_failed(self.pan(rows(a=1), ("ExcelOutput", options)), "old.xls", "only be read")


main()
