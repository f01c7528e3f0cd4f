"""Previews, the debugger, and the rows and metrics of a run."""

from driver import STEP, WindowTest, main, wait_for

STEPS = {
    "Read": """<type>CsvInput</type><filename>in.csv</filename><separator>,</separator>
        <header>Y</header><fields><field><name>id</name><type>Integer</type></field>
        <field><name>city</name><type>String</type></field></fields>""",
    "Double": """<type>Calculator</type><calculation><field_name>twice</field_name>
        <calc_type>ADD</calc_type><field_a>id</field_a><field_b>id</field_b>
        <value_type>Integer</value_type></calculation>""",
    "Shout": """<type>StringOperations</type><fields><field><in_stream_name>city</in_stream_name>
        <lower_upper>upper</lower_upper></field></fields>""",
    "Trim": "<type>SelectValues</type><fields><remove><name>id</name></remove></fields>",
    "Write": """<type>TextFileOutput</type><separator>,</separator><format>UNIX</format>
        <file><name>out</name><extention>csv</extention></file>""",
}


def draw(steps):
    names = list(steps)
    hops = "".join(f"<hop><from>{a}</from><to>{b}</to></hop>" for a, b in zip(names, names[1:]))
    elements = "".join(
        f"<step><name>{name}</name>{steps[name]}"
        f"<GUI><xloc>{48 + 128 * index}</xloc><yloc>96</yloc><draw>Y</draw></GUI></step>"
        for index, name in enumerate(names)
    )
    return f"<transformation><order>{hops}</order>{elements}</transformation>"


class Debugger(WindowTest):
    def open_flow(self, steps=STEPS):
        rows = "".join(f"{n},city{n % 7}\n" for n in range(1, 100001))
        (self.folder / "in.csv").write_text("id,city\n" + rows)
        self.output = self.folder / "out.csv"
        self.file.write_text(draw(steps))
        self.start(self.file)
        self.find("Read", STEP)

    def wait_for_mark(self, step, mark):
        wait_for(lambda: mark in self.find(step, STEP).description, f"“{mark}” on “{step}”")

    def inspect(self):
        rows = self.read_grid("The row going in and coming out")
        return {row[0]: row[2:] for row in rows}

    def test_stop_on_one_row_follow_it_and_step_back(self):
        self.open_flow()
        self.click(self.step("Read"))
        self.press("shift+F3")
        self.wait_for_window("Breakpoint")
        self.press("space", "Down", "Down", "Return")
        self.fill("Field", "id")
        self.press("Escape")  # The list of fields lies over the next entry.
        self.fill("Value", "73412")
        self.press("ctrl+Return")
        self.wait_for_mark("Read", "Breakpoint")
        self.press("F5")
        self.find("Real Run")
        self.press("alt+r")
        self.find("Row 73412 of “Read”")
        self.find("Real run")
        self.wait_for_window("load-orders")
        self.press("F7")
        self.find("Row 73412 of “Double”")
        self.assertEqual(self.inspect()["twice"], ["", "146824", "Added"])
        self.press("F7")
        self.find("Row 73412 of “Shout”")
        self.assertEqual(self.inspect()["city"], ["city3", "CITY3", "Changed"])
        self.press("F7")
        self.find("Row 73412 of “Trim”")
        self.assertEqual(self.inspect()["id"], ["73412", "", "Removed"])
        self.wait_for_mark("Trim", "The row is here")
        self.assertNotIn("146824", self.output.read_text())
        self.screenshot("debugger")
        self.click("Trail")
        self.assertEqual(self.read_grid("The row at each step")[1], ["city", "city3", "city3", "CITY3", "CITY3"])
        self.press("shift+F7")
        self.find("1 stop back: Row 73412 of “Shout”")
        self.press("F7", "F6")
        self.find("Row 73413 of “Trim”")
        self.press("F5")
        self.wait_for_message("The run succeeded")
        self.assertEqual(len(self.output.read_text().splitlines()), 100000)

        self.press("ctrl+q")
        self.process.wait()
        self.start(self.file)
        self.wait_for_mark("Read", "Breakpoint")
        self.assertNotIn("73412", self.file.read_text())

    def test_step_asks_at_a_fork_and_goes_into_a_mapping(self):
        inside = {"In": "<type>MappingInput</type>", "Out": "<type>MappingOutput</type>"}
        (self.folder / "inside.ktr").write_text(draw(inside))
        way = "<mapping><main_path>Y</main_path></mapping>"
        steps = {
            "Read": "<type>RowGenerator</type><distribute>N</distribute><limit>50000</limit>",
            "Band": f"""<type>SimpleMapping</type><specification_method>filename</specification_method>
                <filename>{self.folder}/inside.ktr</filename>
                <mappings><input>{way}</input><output>{way}</output></mappings>""",
            "Other": "<type>Dummy</type>",
        }
        self.file.write_text(draw(steps).replace("<from>Band</from>", "<from>Read</from>"))
        self.start(self.folder / "inside.ktr")
        self.click(self.step("Out"))
        self.press("F3")
        self.wait_for_mark("Out", "Breakpoint")
        self.press("ctrl+q")
        self.process.wait()

        self.start(self.file)
        self.click(self.step("Read"))
        self.press("F5")
        self.click("Dry Run")
        self.find("Row 1 of “Read”")
        self.find("Dry run")
        self.find("Debugger", "page tab")
        self.wait_for_window("load-orders")
        self.press("F7")
        self.click("Band", "push button")
        self.find("Row 1 of “Band ▸ In”")
        self.wait_for_mark("Band", "The row is here")
        self.screenshot("debugger-in-mapping")
        self.wait_for_window("load-orders")
        self.press("F5")
        self.find("Row 1 of “Band ▸ Out”")
        self.press("shift+F9")
        self.wait_for_message("The run was stopped")

    def test_why_runs_to_a_row_of_the_preview(self):
        self.open_flow()
        self.click(self.step("Trim"))
        self.press("F10")
        self.find("1000 rows · preview")
        self.click("Rows of the step", "table")
        self.press("ctrl+Home", "Down", "Down")
        self.screenshot("why")
        self.click("Why?", "push button")
        self.click("Dry Run")
        self.find("Row 3 of “Trim”")
        self.assertEqual(self.inspect()["id"], ["3", "", "Removed"])
        self.wait_for_window("load-orders")
        self.click("The row going in and coming out", "table")
        self.press("ctrl+Home", "Down")
        self.click("Edit Value", "push button")
        self.find("Edit “twice”")
        self.screenshot("edit-value")
        self.type("99\n")
        wait_for(lambda: self.inspect()["twice"] == ["6", "99", "Changed"], "the new value")
        self.wait_for_window("load-orders")
        self.press("F7")
        self.find("A real run would send to “out”: city = CITY3, twice = 99")
        self.screenshot("written")
        self.press("shift+F9")
        self.wait_for_message("The run was stopped")

    def test_preview_writes_nothing_and_follows_edits(self):
        self.open_flow()
        self.output.write_text("kept")
        self.click(self.step("Write"))
        self.press("F10")
        self.find("1000 rows · preview")
        self.wait_for_mark("Write", "Does not act")
        self.click("Get More")
        self.find("2000 rows · preview")
        self.click("Rows of the step", "table")
        self.press("ctrl+Home", "End", "ctrl+l")
        self.wait_for_mark("Read", "id")
        self.click("Profile Columns")
        self.assertEqual(self.read_grid("Profile")[1][:6], "twice Integer 0 2000 2 4000".split())
        self.screenshot("profile")
        self.click("Profile", "table")
        self.press("ctrl+Home", "ctrl+l")
        self.wait_for_mark("Read", "city")
        self.click("Profile Columns")

        (self.folder / "in.csv").write_text("id,city\n5,new\n")
        self.edit_step("Double")
        self.assertEqual(self.read_grid("Rows going in")[0], ["1", "city1"])
        self.click("Calculations", "table")
        self.press("ctrl+Home")
        self.type("sum\n")
        self.click("Preview", "table")
        self.press("ctrl+Home", "End")
        self.find("Row 1, sum: 2")
        self.screenshot("live-preview")
        self.click("OK")
        self.find("1000 rows · stale*")
        self.click("Refresh")
        self.find("1 row · preview, all of them")
        self.assertEqual(self.output.read_text(), "kept")

    def test_bottleneck_pause_and_sample(self):
        delay = "<type>Delay</type><timeout>2</timeout><scaletime>milliseconds</scaletime>"
        rows = "<type>RowGenerator</type><limit>900000000</limit>"
        number = "<type>Sequence</type><valuename>id</valuename><use_counter>Y</use_counter>"
        counter = "<start_at>1</start_at><increment_by>1</increment_by><max_value>99999</max_value>"
        self.open_flow({"Read": rows, "Number": number + counter, "Wait": delay})
        self.press("F9")
        self.find("The bottleneck is “Wait”*")
        self.screenshot("metrics")
        self.press("ctrl+F9")
        self.find("Resume")
        self.click(self.step("Number"))
        self.find("Row 1, id: 1")
        self.press("ctrl+F9", "shift+F9")
        self.wait_for_message("The run was stopped")


main()
