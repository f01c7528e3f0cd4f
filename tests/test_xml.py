"""The XML that steps write, and the values of XPaths. The expected texts are Kettle's."""

from jobs import table, tags, transformation
from running import RunningTest, listed, rows
from tap import main


def xml_input(*paths):
    fields = ({"name": f"f{i}", "xpath": path, "type": "String"} for i, path in enumerate(paths))
    return "getXMLData", listed("in") + tags(loopxpath="/r") + table(*fields)


class Writing(RunningTest):
    def test_add_xml_uses_references(self):
        fields = table({"name": "t", "element": "a", "attribute": "Y"}, {"name": "t", "element": "e"})
        options = tags(valueName="x", xml_repeat_element="r", encoding="ISO-8859-1")
        step = "AddXML", f"{options}<file>{tags(omitXMLheader='Y')}</file>{fields}"
        self.assertEqual(
            self.output(rows(t='>"\t中é😀\x85.'), step)[0][1],
            '<r a="&gt;&#34;&#x9;&#20013;é&#128512;&#133;."><e>&gt;"\t&#20013;é&#128512;&#133;.</e></r>',
        )

    def join(self, frame, path, *parts):
        options = tags(targetXMLstep="s0", targetXMLfield="f", sourceXMLstep="s1", sourceXMLfield="s")
        options += tags(valueXMLField="o", complexJoin="Y", joinCompareField="k", targetXPath=path, omitXMLHeader="Y")
        output = tags(header="N", format="UNIX") + listed("output") + table(name="o", type="String")
        sources = rows(*({"k": key, "s": part} for key, part in parts))
        steps = rows(f=frame), sources, ("XMLJoin", options), ("TextFileOutput", output)
        self.write("main.ktr", transformation(*steps, hops=[(0, 2), (1, 2), (2, 3)]))
        self.assert_succeeded(self.call("LADLE_PAN", "-file=main.ktr"))
        return (self.folder / "output").read_text().strip()

    def test_join_rewrites_its_document(self):
        frame = '<?pi x?><r xmlns:p="u" z="1" a="2"><!--c--><a k="1"><![CDATA[<x>]]></a><p:b></p:b><a k="2"/></r>'
        self.assertEqual(
            self.join(frame, "//a[@k=?]", ("1", "<x/>"), ("2", "<y>&#13;</y>")),
            '<?pi x?><r xmlns:p="u" a="2" z="1"><!--c--><a k="1">&lt;x&gt;<x/></a><p:b/><a k="2"><y>&#xD;</y></a></r>',
        )

    def test_a_quoted_key_stays_a_value(self):
        """Kettle fails here."""
        joined = self.join("""<r><a k="o'k-o'k"/></r>""", "//a[@k='?-?']", ("o'k", "<x/>"))
        self.assertEqual(joined, """<r><a k="o'k-o'k"><x/></a></r>""")


class Reading(RunningTest):
    def test_numbers_have_all_digits_and_no_exponent(self):
        self.write("in", "<r><v>12345678901234</v></r>")
        answers = {"sum(v)": "12345678901234", "1 div 3": "0.3333333333333333", "-0.00000012": "-0.00000012"}
        answers |= {"50 * 20": "1000", "12.5": "12.5", "1 - 1": "0", "1 div 0": "Infinity"}
        self.assertEqual(self.output(xml_input(*answers)), [list(answers.values())])

    def test_an_empty_file_is_named(self):
        for content in "", " \r\n":
            self.write("in", content)
            self.assert_failed(self.pan(xml_input("v")), "is empty")


main()
