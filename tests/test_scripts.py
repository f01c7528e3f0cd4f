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


class Scripts(RunningTest):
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
