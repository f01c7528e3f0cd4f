"""The paths of JSON input."""

import json

from jobs import table, tags
from running import RunningTest, listed, rows
from tap import main

LETTERS = list("abcde")
ITEMS = [
    {"n": "x", "p": 1, "t": ["u", "v"], "o": {"k": 1, "l": 2}},
    {"n": "y", "p": 2.5, "t": [], "z": None},
    {"n": "1", "p": "1", "z": 0},
    {"n": "ö😀", "p": 1234567890123456789},
]


def json_input(path, leaf="Y"):
    options = tags(IsInFields="Y", valueField="d", removeSourceField="Y", ignoreMissingPath="Y")
    return "JsonInput", options + tags(defaultPathLeafToNull=leaf) + table(name="v", path=path, type="String")


class Paths(RunningTest):
    def assert_finds(self, document, answers, leaf="Y"):
        for path, expected in answers.items():
            with self.subTest(path):
                found = self.output(rows(d=json.dumps(document)), json_input(path, leaf))
                self.assertEqual(" ".join(value for row in found for value in row), expected)

    def test_indexes_and_slices(self):
        answers = {"$[0]": "a", "$[1,3]": "b d", "$[10]": "", "$[-1]": "e", "$[*].": "a b c d e"}
        answers |= {
            "$[::]": "a b c d e",
            "$[0:4:2]": "a c",
            "$[1:3:]": "b c",
            "$[-4:-3]": "b",
            "$[2:99999999999]": "c d e",
        }
        answers |= {"$[3:0:-2]": "d b", "$[::-1]": "e d c b a", "$[0:3:-1]": "", "$[9:-9:-4]": "e a"}
        self.assert_finds(LETTERS, answers)
        self.assert_finds([], {"$[::-1]": "", "$[:]": "", "$.length()": "0"})

    def test_filters(self):
        tests = {
            "@.p == 1": "x",
            "@.p == '1'": "1",
            "@.p == 1234567890123456789": "ö😀",
            "@.p > 1234567890123456788": "ö😀",
            "@.p == 1234567890123456788": "",
            r"@.n == '\u00f6\ud83d\ude00'": "ö😀",
            r"@.p =~ /\d/": "1",
            "@.z": "y 1",
            "@.z == null": "x y ö😀",
            "@.z != null": "1",
            "@.t.length() > 1": "x",
            "@.t contains 'v'": "x",
            "@.n contains '😀'": "ö😀",
            "@.t == []": "y",
            "@.t[*] == 'u'": "",
            "'v' in @.t[*]": "x",
            '@.o == {"l": 2.0, "k": 1}': "x",
        }
        self.assert_finds(ITEMS, {f"$[?({test})].n": expected for test, expected in tests.items()})
        self.assert_finds(ITEMS, {"$[?(@.z == null)].n": "y"}, leaf="N")

    def test_several_names_make_an_object(self):
        document = [{"c": 1, "e": {"d": 2}}]
        self.assert_finds(document, {"$..['c','d']": '{"c":1,"d":null} {"c":null,"d":2}'})
        self.assert_finds(document, {"$..['c','d']": '{"c":1} {"d":2}', "$[0]['c','c']": '{"c":1}'}, leaf="N")

    def test_variables_expand_in_a_path(self):
        self.write(".kettle/kettle.properties", "INDEX=1\nWHOLE=$[2]\n")
        self.assert_finds(LETTERS, {"$[${INDEX}]": "b", "${WHOLE}": "c"})

    def test_faulty_paths_are_named(self):
        for path in "$[0:3:0]", "$[?(false)]", "$.a.sum()", "$[?(@.a == {1)]":
            self.assert_failed(self.pan(rows(d="[]"), json_input(path)), path)


class Documents(RunningTest):
    def test_a_byte_order_mark_in_a_field_is_skipped(self):
        self.assertEqual(self.output(rows(d='\ufeff{"v": -0}'), json_input("$.v")), [["0"]])

    def test_faults_are_shown(self):
        self.assert_failed(self.pan(rows(d='{"城市城市城市": NaN, "城市城市": 1}'), json_input("$.v")), "NaN")
        self.write("in", " \n")
        self.assert_failed(self.pan(("JsonInput", listed("in") + table(name="v", path="$.v"))), "is empty")


main()
