"""Drawing, running and debugging jobs, and the dialogs that go with them."""

import os
import subprocess

from driver import PROGRAM, STEP, WindowTest, main, wait_for
from jobs import job, numbers, script, tags, transformation

KITCHEN = os.path.join(os.path.dirname(PROGRAM), "ladle-kitchen")


class Jobs(WindowTest):
    def open_job(self, text, **files):
        for name, content in files.items():
            (self.folder / name.replace("_", ".")).write_text(content)
        self.file = self.folder / "main.kjb"
        self.file.write_text(text)
        self.start(self.file)
        self.find("e0", STEP)

    def add(self, search, name):
        self.press("Insert")
        self.type(search + "\n")
        self.find(name, STEP)

    def wait_for_mark(self, name, mark):
        def is_marked():
            return any(mark in step.description for step in self.matches(name, STEP))

        wait_for(is_marked, f"“{name}” to be marked “{mark}”")

    def test_draw_and_run_a_retry_loop(self):
        self.open_job(job())
        self.click("e0", STEP)
        self.add("file_exists", "File exists")
        self.press("Return")
        self.fill("File", "flag.txt\n")
        self.add("success", "Success")
        self.click("File exists", STEP)
        self.add("create_file", "Create file")
        self.press("Return")
        self.fill("File", "flag.txt\n")
        self.drag(self.step("Create file"), self.step("File exists"), hold="shift")
        self.find("Hop from File exists to Create file, if false")
        self.click("Hop from Create file to File exists, if true")
        self.click("Hop from Create file to File exists, if false")
        self.find("Hop from Create file to File exists, always")
        self.press("F9")
        self.wait_for_mark("Success", "True")
        self.assertEqual(
            [row[:2] for row in self.read_grid("Entries of the run")][-4:],
            [["File exists", "False"], ["Create file", "Succeeded"], ["File exists", "True"], ["Success", "Succeeded"]],
        )
        self.press("ctrl+j")
        self.wait_for_window("Job Settings")
        self.fill("Job name", "retry\n")
        self.assertEqual(self.save().findtext("name"), "retry")
        (self.folder / "flag.txt").unlink()
        subprocess.run([KITCHEN, "-file=main.kjb", "-level=Error"], cwd=self.folder, check=True)

    def test_step_through_a_job_into_its_rows(self):
        self.open_job(
            job(("TRANS", tags(filename="rows.ktr")), ("JOB", tags(filename="sub.kjb")), ("SUCCESS", "")),
            rows_ktr=transformation(*numbers(2), ("RowsToResult", "")),
            sub_kjb=job(("TRANS", tags(filename="rows.ktr")), name="sub"),
        )
        self.click("e1", STEP)
        self.press("F3", "F5")
        self.click("Real Run")
        self.find("Real run")
        self.find("Before “e1”*")
        self.press("F6")
        self.find("Before “e2”. The result is true. Rows: 2")
        self.click("Result Rows")
        self.assertEqual(self.read_grid("The first result rows")[-2:], [["1"], ["2"]])
        self.press("F7")
        self.wait_for_window("sub.kjb")
        self.wait_for_mark("e0", "The job is here")
        self.press("F6")
        self.wait_for_mark("e1", "The job is here")
        self.press("F7")
        self.wait_for_window("rows.ktr")
        self.wait_for_mark("s0", "The row is here")
        self.screenshot("job-into-rows")
        self.press("F5")
        self.wait_for_window("main.kjb")
        self.wait_for_mark("e3", "The job is here")
        self.press("F5")
        self.wait_for_mark("e3", "True")
        self.click("Entries")

    def test_watch_a_called_transformation_and_stop(self):
        slow = transformation(*numbers(1000), ("Delay", tags(timeout=1, scaletime="seconds")))
        self.open_job(job(("TRANS", tags(filename="slow.ktr"))), slow_ktr=slow)
        self.click("e1", STEP)
        self.press("F9")
        self.wait_for_mark("e1", "Running")
        self.press("ctrl+Return")
        self.wait_for_window("slow.ktr")
        self.click("Metrics")
        self.assertEqual([row[9] for row in self.read_grid("Step metrics")][-2:], ["Finished", "Running"])
        self.press("shift+F9")
        self.wait_for_message("The run was stopped")

    def test_rounds_keep_their_own_results(self):
        passed = "<parameters><parameter><name>N</name><stream_name>n</stream_name></parameter></parameters>"
        self.open_job(
            job(("TRANS", tags(filename="rows.ktr")), ("JOB", tags(filename="sub.kjb", exec_per_row="Y") + passed)),
            rows_ktr=transformation(*numbers(3), ("RowsToResult", "")),
            sub_kjb=job(("TRANS", tags(filename="rows${N}.ktr")), ("SUCCESS", ""), name="sub", more=passed),
            rows1_ktr=transformation(*numbers(7)),
            rows2_ktr=transformation(*numbers(8)),
        )
        self.click("e2", STEP)
        self.press("ctrl+Return")
        self.wait_for_window("sub.kjb")
        self.press("alt+1", "F9")
        self.wait_for_message("The run failed at “e1”, in round 3")
        self.screenshot("job-rounds")
        rounds = [row for row in self.read_grid("Entries of the run") if "Round" in row[0]]
        self.assertEqual(
            [row[1:4] for row in rounds], [["Succeeded", "N=1", "7"], ["Succeeded", "N=2", "8"], ["Failed", "N=3", ""]]
        )
        self.assertIn("rows3.ktr", rounds[2][4])
        self.press("ctrl+Home", *["Down"] * 5, "Return")
        self.wait_for_window("e1")
        self.screenshot("job-round-report")
        self.assertEqual(self.read_grid("Step metrics")[-1][3], "7")
        self.press("Escape")
        self.wait_for_window("main.kjb")
        self.press("alt+2")
        self.wait_for_mark("e1", "False")
        self.assertNotIn("True", self.find("e2*", STEP).description)

    def test_entries_show_no_password(self):
        passed = "".join(
            f"<parameter>{tags(name=name, value=value)}</parameter>"
            for name, value in [("DB_PASSWORD", "first"), ("URL", "db?${API_TOKEN}")]
        )
        (self.folder / ".kettle").mkdir()
        (self.folder / ".kettle/kettle.properties").write_text("API_TOKEN=second\n")
        self.open_job(
            job(("TRANS", tags(filename="rows.ktr") + f"<parameters>{passed}</parameters>")),
            rows_ktr=transformation(*numbers(1)),
        )
        self.press("F9")
        self.wait_for_message("The run succeeded")
        self.assertEqual(self.read_grid("Entries of the run")[-1][2], "DB_PASSWORD=•••, URL=db?•••")

    def test_schedule(self):
        self.folder.joinpath("100% it's").mkdir()
        self.file = self.folder / "100% it's" / "夜间.kjb"
        self.file.write_text(job(("CREATE_FILE", tags(filename="ran.txt"))))
        self.start(self.file)
        self.find("e0", STEP)
        self.press("ctrl+shift+r")
        self.wait_for_window("Schedule")
        self.screenshot("schedule")
        self.click("Copy Crontab Line")
        line = self.clipboard()
        self.assertRegex(line, r"^0 2 \* \* \* (?:[^%]|\\%)*$")
        subprocess.run(["sh", "-c", line[10:] + " -level=Error"], cwd=self.folder, check=True)
        self.assertTrue((self.folder / "ran.txt").exists())
        self.click("Write systemd Timer")
        self.find("The Timer Was Written")
        service, timer = sorted((self.folder / ".config/systemd/user").iterdir())
        self.assertIn("OnCalendar=02:00\n", timer.read_text())
        self.assertIn(f'"-file={self.folder}/100%% it\'s/夜间.kjb"\n', service.read_text())

    def test_script_editor(self):
        self.file.write_text(transformation(*numbers(3), script("var a = 1;\nvar b = (;")))
        self.start(self.file)
        self.edit_step("s2")
        self.find("Main:2: SyntaxError*")
        self.click("Script", "text")
        self.press("ctrl+a")
        self.type("var a = 1;\n\nmissing(lpa")
        self.find("lpad")
        self.press("Down", "Return")
        self.type("(n, '0', 2));")
        self.find("Row 1: Main:3: ReferenceError*")

    def test_repository_opens_in_the_sidebar(self):
        base = self.folder / "repo"
        base.mkdir()
        (self.folder / ".kettle").mkdir()
        listed = tags(id="KettleFileRepository", name="Shop", base_directory=base)
        (self.folder / ".kettle/repositories.xml").write_text(
            f"<repositories><repository>{listed}</repository></repositories>"
        )
        (base / "all.kjb").write_text(
            job(("TRANS", tags(specification_method="rep_name", transname="load", directory="/")))
        )
        (base / "load.ktr").write_text(transformation(*numbers(1)))
        self.start()
        self.click("Files")
        self.click("Open Repository")
        self.find("Shop")
        self.press("Return")
        self.click("all.kjb", "label")
        self.find("e1", STEP)
        self.press("F9")
        self.wait_for_mark("e1", "True")


main()
