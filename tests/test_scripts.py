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


class Scripts(RunningTest):
    def test_a_field_behaves_as_an_object(self):
        source = rows(a="x", b="x", n=2, zero=0, nothing=None)
        steps = [script(f"var r{i} = String({use});", **{f"r{i}": "String"}) for i, use in enumerate(USES)]
        self.assertEqual(dict(zip(USES, self.output(source, *steps)[0][5:])), USES)

    def test_halves_of_a_character_stay_apart(self):
        step = script(r"var a = '北\ud83d', b = '\ude00😀', c = 'x';", a="String", b="String", c="String")
        self.assertEqual(self.output(rows(n=1), step), [["1", "北?", "?😀", "x"]])


main()
