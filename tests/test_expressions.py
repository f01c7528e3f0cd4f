"""Formulas and Java expressions: their results, and how they refuse."""

from jobs import tags
from running import RunningTest, rows
from tap import main

ROW = rows(n=7, x=2.5, s="北京 a,b", none=None, d=("2024-02-29 13:05:09", "Date", "yyyy-MM-dd HH:mm:ss"))
FORMULAS = {
    "1 / 3 * 3 < 1": "TRUE",
    "-2 ^ 2 + 10 - 2 - 3": "9",
    "[x] * 10%": "0.25",
    '"1" + [n]': "8",
    "[none] + 1": "",
    "[d] - DATE(2024; 2; 28) > 1.5": "TRUE",
    "INT(-[x]) & MOD([n]; -4) & EVEN(1) & ODD(-2)": "-3-12-3",
    "AVERAGE(1; [none]; 2) & VAR(1; 2; 3) & COUNT(1; [s]) & COUNTA([s]; [none])": "1.5111",
    'IF(ISERROR(1 / 0); "bad"; 1) & IFNA(NA(); "na") & CHOOSE(2; 1 / 0; "b")': "badnab",
    'XOR(TRUE(); 1; 1) & IN([n]; 1; 7) & LIKE([s]; "北%_")': "TRUETRUETRUE",
    'SEARCH("A"; [s]) & REPT("ab"; 2) & PROPER("aB cd") & CODE("北") & CHAR(65)': "4ababAb Cd21271A",
    'SUBSTITUTE("aaa"; "a"; "b"; 2) & FIXED(1234.565) & URLENCODE("北 "; "GBK")': "aba1,234.57%B1%B1%20",
    'TEXT(MONTHEND([d] + 1); "yyyyMMdd") & MINUTE([d]) & WEEKDAY([d]; 3)': "2024033153",
    'DATEDIF("2020-03-31"; [d]; "y") & DATEDIF("2020-03-31"; [d]; "ym") & DAYS([d]; "2024-03-02")': "3102",
    'YEAR(PARSEDATE("31.12.1999"; "dd.MM.yyyy"))': "1999",
}
JAVA = {
    "Integer.MAX_VALUE + 1": "-2147483648",
    "Long.MIN_VALUE / -1": "-9223372036854775808",
    "1 + 2 + \"a\" + 1 + 2 + 'c' + none + 1e7": "3a12cnull1.0E7",
    "'a' + 1": "98",
    "n > 5 ? 1 : x": "1.0",
    "(int) x + (double) n / 2 /* half */": "5.5",
    "n.equals(7) || !n.equals(7L) || n != 7": "false",
    "none != null && none.isEmpty() | 1 << 3 == 8": "false",
    's.split("[ ,]")[1] + s.split(",").length + "a,,".split(",").length + "a,b,c".split(",", 2)[1]': "a21b,c",
    's.replaceFirst("(\\\\w)", "<$1>") + s.lastIndexOf(\',\') + s.charAt(1)': "北京 <a>,b4京",
    '"a".compareTo("d") + "\\u5317".hashCode()': "21268",
    "Math.round(-x) + Math.abs(-n) + Math.pow(2, 3)": "13.0",
    'new java.math.BigDecimal("1").divide(BigDecimal.valueOf(8), 2, java.math.RoundingMode.HALF_EVEN)': "0.12",
    'new java.text.DecimalFormat("0.00").format(x) + d.getYear()': "2.50124",
    'new java.text.SimpleDateFormat("yyyy").parse("2025").after(d)': "true",
    'java.net.URLDecoder.decode(java.net.URLEncoder.encode(s, "GBK"), "GBK")': "北京 a,b",
}


def compute(kind, *texts):
    return kind, "".join(
        f"<formula>{tags(field_name=f'f{i}', formula_string=text, value_type='String')}</formula>"
        for i, text in enumerate(texts)
    )


class Expressions(RunningTest):
    def test_formulas(self):
        (row,) = self.output(ROW, compute("Formula", *(f"TEXT({text})" for text in FORMULAS)))
        self.assertEqual(dict(zip(FORMULAS, row[5:])), FORMULAS)

    def test_java(self):
        (row,) = self.output(ROW, compute("Janino", *(f"String.valueOf({text})" for text in JAVA)))
        self.assertEqual(dict(zip(JAVA, row[5:])), JAVA)

    def test_a_check_names_what_is_lacking(self):
        for kind, text, *mentions in [
            ("Formula", "VLOOKUP([n])", "VLOOKUP is unsupported"),
            ("Formula", "LEFT([gone])", "gone"),
            ("Formula", "1 +", "ends too early"),
            ("Formula", "(" * 300, "200 deep"),
            ("Janino", "s.intern()", "intern() is unsupported"),
            ("Janino", "java.lang.Runtime.getRuntime()", "Runtime.getRuntime", "unsupported"),
            ("Janino", "s * 2", "does not take"),
        ]:
            self.assert_failed(self.pan(ROW, compute(kind, text), flags=["-check"]), "s1", *mentions)

    def test_a_failure_names_the_field_and_the_cause(self):
        for kind, text, mention in [
            ("Formula", "[s] * 2", "北京 a,b"),
            ("Formula", 'REPT("abc"; 999999999)', "64 MiB"),
            ("Janino", "none.trim()", "null"),
            ("Janino", "s.substring(20)", "北京 a,b"),
            ("Janino", "n", "Integer"),
        ]:
            self.assert_failed(self.pan(ROW, compute(kind, text)), "s1", "f0", mention)


main()
