"""What a dialog fills in from the steps and entries before it."""

from driver import WindowTest
from jobs import job, table, tags, transformation
from tap import main


def grid(*names):
    return "DataGrid", table(*({"name": name, "type": "String"} for name in names))


class Filling(WindowTest):
    def open(self, name, text):
        self.file = self.folder / name
        self.file.write_text(text)
        self.start(str(self.file))

    def open_synchronizing(self):
        merge = "MergeRows", tags(reference="s0", compare="s1", flag_field="flag") + "<keys><key>id</key></keys>"
        steps = grid("id", "town"), grid("id", "town"), merge, ("SynchronizeAfterMerge", "")
        self.open("sync.ktr", transformation(*steps, hops=[(0, 2), (1, 2), (2, 3)]))
        self.edit_step("s3")

    def test_synchronizing_fills_in_from_merge_rows(self):
        self.open_synchronizing()
        self.click("Fill In from Merge Rows", "push button")
        self.settle()
        self.press("ctrl+Return")
        self.assertEqual(self.save().findtext("step/operation_order_field"), "flag")

    def test_a_column_brings_its_field(self):
        self.open_synchronizing()
        self.click("Keys", "table")
        self.press("ctrl+Home")
        self.type("town\n")
        self.press("ctrl+Return")
        self.assertEqual(self.save().findtext("step/lookup/key/name"), "town")

    def test_parameters_take_result_fields(self):
        def call(name):
            return "TRANS", tags(specification_method="filename", filename=self.folder / name)

        (self.folder / "list.ktr").write_text(transformation(grid("town"), ("RowsToResult", "")))
        parameters = "<parameters><parameter><name>TOWN</name></parameter></parameters>"
        (self.folder / "each.ktr").write_text(transformation(info=parameters))
        self.open("main.kjb", job(call("list.ktr"), call("each.ktr")))
        self.click(self.step("e2"), times=2)
        self.click("Run once for each result row", "check box")
        self.click("Get Parameters", "push button")
        self.settle()
        self.press("ctrl+Return")
        self.assertEqual(self.save().findtext("entries/entry/parameters/parameter/stream_name"), "town")


main()
