"""What JavaScript sees of a step's fields."""

from jobs import script
from running import RunningTest, rows
from tap import main

# As in Rhino, a field is an object, although most scripts get a plain value for speed.
USES = {
    "typeof a": "object",
    "typeof a + ''": "object",
    "typeof /* why */ n < 'o'": "false",
    "!zero + 0": "0",
    "zero ? 'object' : 'plain'": "object",
    "a === 'x'": "false",
    "a !== 'x'": "true",
    "a == 'x'": "true",
    "'x' != a": "false",
    "a == b": "false",
    "a == 'x'.split()": "false",
    "a <= b && n >= 2": "true",
    "a + n * 2": "x4",
    "a.toUpperCase() + n.toFixed(1)": "X2.0",
    "(a.mark = 1, a.mark)": "1",
    "eval('typeof a')": "object",
    "typeof this['a']": "object",
    "`${typeof a}`": "object",
    "a instanceof String": "true",
    "nothing == null && nothing + ''": "null",
}

KEY, AMOUNT = "1234567890123456789", "12345678901234567890.123456789"
LONG = rows(key=(KEY, "Integer", "#"), amount=(AMOUNT, "BigNumber", "#.#########"))

# Java has these forms. Each must be refused by name rather than taken for another.
LACKING = {
    "new java.lang.String('abc').getBytes(0, 1, [], 0)": "String.getBytes(number, number, object, number)",
    "new java.lang.StringBuilder().append('abc', 0, 1)": "StringBuilder.append(string, number, number)",
    "new java.sql.Timestamp(120, 0, 1, 0, 0, 0, 0)": "new Timestamp(number, number",
    "new java.util.Locale('no', 'NO', 'NY')": "new Locale(string, string, string)",
    "new java.util.Date('1/2/2020')": "new Date(",
    "java.lang.Integer.SIZE": "java.lang.Integer.SIZE",
    "java.lang.Math.expm1(1)": "java.lang.Math.expm1",
    "java.lang.String.format('%tY', 1)": "%t",
    "java.text.DateFormat.getDateInstance(0, new java.util.Locale('is'))": "DateFormat (is)",
    "java.util.Calendar.getInstance().roll(3, 1)": "Calendar.roll(3)",
    "java.util.Calendar.getInstance().toInstant()": "toInstant",
}

SHOW = "function show(date) { return date2str(date, 'yyyy-MM-dd HH:mm:ss'); }"
DATES = {
    "show(new Date(1900, 0, 1))": "1900-01-01 00:00:00",
    "show(new Date(1850, 6, 1, 2, 3, 4))": "1850-07-01 02:03:04",
    "show(new Date(2024, 6, 1, 2, 3, 4))": "2024-07-01 02:03:04",
    "show(new Date(new Date(1899, 11, 30).getTime() + 45356 * 86400000))": "2024-03-05 00:00:00",
    "show(dateAdd(new Date(1900, 0, 1), 'd', 45354))": "2024-03-05 00:00:00",
    "(d = new Date(1899, 11, 30), d.setDate(d.getDate() + 45356), show(d))": "2024-03-05 00:00:00",
    "(d = new Date(2024, 0, 1), d.setFullYear(1899, 1), d.setHours(25, 1), show(d))": "1899-02-02 01:01:00",
    "(d = new Date(NaN), d.setHours(1) + ' ' + d.getDay())": "NaN NaN",
    "(d = new Date(str2date('1899', 'yyyy').getTime()), [d.getYear(), d.getDay(), d.getMinutes()])": "-1,0,0",
    "show(new Date('1899/12/30'))": "1899-12-30 00:00:00",
    "show(new Date(Date.parse('Dec 30, 1899 1:02 PM')))": "1899-12-30 13:02:00",
    "Date.parse('Jan 1, 1970 01:00:00 GMT+0100')": "0",
    "new Date(1899, 11, 30).toDateString()": "Sat Dec 30 1899",
    "[new Date() instanceof Date, new Date().constructor == Date, typeof Date()]": "true,true,string",
}

PATHS = {
    r"new File('D:\\in\\a.csv').getName()": "a.csv",
    r"new File('D:\\in/sub\\\\a.csv').getParent()": r"D:\in\sub",
    r"new File('D:\\in\\').getParentFile()": "D:\\",
    r"new File('D:\\').getParent()": "null",
    r"new File('D:/in').getParent()": "D:/",
    r"new File('D:\\in').listFiles()[0]": r"D:\in\a.csv",
    r"new File('D:\\in\\a.csv').getParentFile().isDirectory()": "true",
    r"new File('\\\\server\\share\\a.csv').getParentFile().getAbsolutePath()": r"\\server\share",
    r"new File('in\\a.csv').getParent()": "in",
    r"new File('/data\\in\\a.csv').getParent()": "/data/in",
    r"[new File('/a').getParent(), new File('/').getParent(), new File('a').getParent()]": "/,,",
    r"getShortFilename('D:\\in\\a.csv')": "a.csv",
    r"getParentFoldername('D:\\in\\a.csv')": r"D:\in",
    r"getFileExtension('D:\\v1.0\\notes')": "",
}

TEXTS = {
    "'2024.03.05'.replace('.', '', 'g')": "20240305",
    "'aAa'.replace('A', '[$&]', 'gi')": "[a][A][a]",
    "'aAa'.replace('a', '-') + 'aAa'.replace(/a/, '-', 'g')": "-Aa-Aa",
    "'a1b2'.match('[0-9]', 'g') + ' ' + 'ab'.search('B', 'i')": "1,2 1",
    "['b', 'A', 'a', '', 'B', 'a c', 'ab'].sort(function (x, y) { return x.localeCompare(y); })": ",a,A,ab,a c,b,B",
    "['a'.localeCompare('c'), 'a'.localeCompare('a'), 'a'.localeCompare(' ')]": "-1,0,1",
}

IMPORTS = """var Pattern = java.util.regex.Pattern, Digest = java.security.MessageDigest, m;
function bytes(text) { return new java.lang.String(text).getBytes('UTF-8'); }
function show64(digest) { return java.util.Base64.getEncoder().encodeToString(digest); }
function findAll(m) { var all = []; while (m.find()) all.push(m.start() + m.group() + m.end()); return all; }
function mark(m, other) {
  var out = new java.lang.StringBuffer();
  while (m.find()) m.appendReplacement(out, other);
  return m.appendTail(out);
}"""
CLASSES = {
    "show64(Digest.getInstance('MD5').digest(bytes('abc')))": "kAFQmDzST7DWlj99KOF/cg==",
    "(m = Digest.getInstance('md5'), m.update(bytes('xab'), 1, 2), m.update(99), m.digest()[0])": "-112",
    "(m = Digest.getInstance('SHA-1'), m.digest(bytes('x')), show64(m.digest()))": "2jmj7l5rSw0yVb/vlWAYkK/YBwk=",
    "Digest.getInstance('SHA-256').digest().length": "32",
    r"findAll(Pattern.compile('[a-z]+').matcher('北ab\ud83d\ude00c'))": "1ab3,5c6",
    "findAll(Pattern.compile('a*').matcher('ba'))": "00,1a2,22",
    "findAll(Pattern.compile('^A.', Pattern.CASE_INSENSITIVE | Pattern.MULTILINE).matcher('ab\\nac'))": "0ab2,3ac5",
    "findAll(Pattern.compile('.', Pattern.LITERAL).matcher('a.'))": "1.2",
    "(m = Pattern.compile('(?<n>a|ab)(x)?').matcher('ab'), [m.matches(), m.group('n'), m.start(2)])": "true,ab,-1",
    "(m = Pattern.compile('(b)(x)?').matcher('北bb'), [m.lookingAt(), m.find(2), m.end(), m.group(2)])": "false,true,3,",
    "Pattern.compile('(a)').matcher('aba').replaceAll('<$1>')": "<a>b<a>",
    r"mark(Pattern.compile('(a)').matcher('abac'), '\\$$10')": "$a0b$a0c",
    "Pattern.compile('é', Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE).matcher('É').matches()": "true",
    "Pattern.compile('a . b', Pattern.COMMENTS | Pattern.DOTALL).matcher('a\\nb').matches()": "true",
    "java.lang.Integer.toHexString(Digest.getInstance('MD5').digest(bytes('abc'))[0] & 255)": "90",
    "Pattern.compile(Pattern.quote('|')).split('a|b||').length": "2",
}


class Scripts(RunningTest):
    def assert_gives(self, uses, start=""):
        source = start + "".join(f"var r{i} = String({use});" for i, use in enumerate(uses))
        step = script(source, **{f"r{i}": "String" for i in range(len(uses))})
        self.assertEqual(dict(zip(uses, self.output(rows(n=1), step)[0][1:])), uses)

    def test_a_date_is_in_the_zone_of_the_run(self):
        for zone, minutes in {"Asia/Shanghai": -480, "GMT+8": -480, "GMT+5:30": -330, "America/New_York": 300}.items():
            self.environment["TZ"] = zone
            with self.subTest(zone):
                self.assert_gives(DATES | {"new Date(1899, 0).getTimezoneOffset()": str(minutes)}, SHOW)

    def test_a_date_is_in_the_zone_of_the_project(self):
        self.write("ladle.ini", "[Defaults]\ntime-zone=Europe/Berlin\n")
        hours = "[0, 1].map(hour => new Date(Date.UTC(2024, 2, 31, hour)).getHours())"
        self.assert_gives({hours: "1,3", "new Date(2024, 2, 31, 3).getUTCHours()": "1"})

    def test_a_path_is_split_as_on_windows(self):
        self.write("ladle.ini", "[Folders]\nD:=d\n")
        self.write("d/in/a.csv", "")
        self.write("d/v1.0/notes", "")
        self.assert_gives(PATHS, "var File = java.io.File;")

    def test_digests_and_patterns(self):
        self.assert_gives(CLASSES, IMPORTS)

    def test_texts_take_flags_and_sort_as_in_rhino(self):
        self.assert_gives(TEXTS)

    def test_a_field_behaves_as_an_object(self):
        source = rows(a="x", b="x", n=2, zero=0, nothing=None)
        steps = [script(f"var r{i} = String({use});", **{f"r{i}": "String"}) for i, use in enumerate(USES)]
        self.assertEqual(dict(zip(USES, self.output(source, *steps)[0][5:])), USES)

    def test_halves_of_a_character_stay_apart(self):
        step = script(r"var a = '北\ud83d', b = '\ude00😀', c = 'x';", a="String", b="String", c="String")
        self.assertEqual(self.output(rows(n=1), step), [["1", "北?", "?😀", "x"]])

    def test_a_copy_keeps_its_digits(self):
        copies = {
            "key": KEY,
            "row[0]": KEY,
            "'' + key": KEY,
            "key + ''": KEY,
            "key ? none + key : 0": KEY,
            "key + none": KEY,
            "(() => { sum += key; return sum; })()": KEY,
            "trim(key)": KEY,
            "row[0].longValue()": KEY,
            "java.lang.Long.valueOf(key)": KEY,
            "new java.math.BigDecimal(key)": KEY,
            "getInputRowMeta().getInteger(row, 0)": KEY,
            "amount": AMOUNT,
            "row[1]": AMOUNT,
        }
        for kind in "String", "BigNumber", "Integer":
            wanted = {use: digits for use, digits in copies.items() if kind != "Integer" or digits == KEY}
            source = "var none = '', sum = '';" + "".join(f"var r{i} = {use};" for i, use in enumerate(wanted))
            copy = script(source, **{f"r{i}": kind for i in range(len(wanted))})
            show = script("var shown = row.slice(2).join();", shown="String")
            with self.subTest(kind):
                self.assertEqual(dict(zip(wanted, self.output(LONG, copy, show)[0][-1].split(","))), wanted)

    def test_a_row_that_is_changed_or_put_keeps_its_digits(self):
        source = "var more = createRowCopy(3); more[2] = key; putRow(more); row[1] = key; var x = row[0];"
        show = script("var shown = row.join();", shown="String")
        shown = [line[-1] for line in self.output(LONG, script(source, x="Integer"), show)]
        self.assertEqual(shown, [f"{KEY},{AMOUNT},{KEY}", f"{KEY},{KEY},{KEY}"])

    def test_a_value_keeps_its_digits(self):
        kind, options = script("var a = key, b = key.getInteger(), c = amount;", a="Integer", b="String", c="BigNumber")
        compatible = kind, options.replace("<compatible>N", "<compatible>Y")
        show = script("var shown = row.join();", shown="String")
        self.assertEqual(self.output(LONG, compatible, show)[0][-1], f"{KEY},{AMOUNT},{KEY},{KEY},{AMOUNT}")

    def test_digits_that_do_not_fit_are_named(self):
        result = self.pan(LONG, script("var whole = amount;", whole="Integer"))
        self.assert_failed(result, "whole: ", "12345678901234567890")

    def test_a_form_that_is_lacking_is_refused_by_name(self):
        attempts = [f"var r{i}; try {{ {use}; }} catch (e) {{ r{i} = e.message; }}" for i, use in enumerate(LACKING)]
        step = script("".join(attempts), **{f"r{i}": "String" for i in range(len(LACKING))})
        for (use, name), message in zip(LACKING.items(), self.output(rows(n=1), step)[0][1:], strict=True):
            self.assertIn(name, message, use)

    def test_a_field_may_hide_a_built_in(self):
        source = "var x = upper(String) + lpad(Number, '0', 3) + java.lang.Integer.parseInt(Date);"
        self.assertEqual(self.output(rows(String="a", Number=7, Date="12"), script(source, x="String"))[0][3], "A00712")


main()
