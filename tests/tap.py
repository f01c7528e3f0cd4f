"""Runs the tests of the main module, or those named as arguments, and reports them as TAP."""

import sys
import unittest


class TapResult(unittest.TestResult):
    """Prints a line for each test, and one for each subtest or fixture that fails or is skipped."""

    def __init__(self):
        super().__init__()
        self.n_lines = 0
        self.has_passed = self.has_failed = False

    def report(self, status, test, directive=""):
        name = " ".join(test.id().removeprefix("__main__.").replace("#", "").split())
        self.n_lines += 1
        print(f"{status} {self.n_lines} {name}{directive}", flush=True)

    def report_failure(self, test, error):
        # A test that fails and then cannot clean up has failed once.
        if [failed for failed, _ in self.errors + self.failures].count(test) == 1:
            self.report("not ok", test)
        self.has_failed = True
        print(test.id(), self._exc_info_to_string(error, test), file=sys.stderr, flush=True)

    def startTest(self, test):
        super().startTest(test)
        self.has_passed = self.has_failed = False

    def stopTest(self, test):
        super().stopTest(test)
        if self.has_passed and not self.has_failed:
            self.report("ok", test)

    def addSuccess(self, test):
        self.has_passed = True

    def addSkip(self, test, reason):
        self.report("ok", test, f" # SKIP {reason}")

    def addFailure(self, test, error):
        super().addFailure(test, error)
        self.report_failure(test, error)

    def addError(self, test, error):
        super().addError(test, error)
        self.report_failure(test, error)

    def addSubTest(self, test, subtest, error):
        super().addSubTest(test, subtest, error)
        if error is None:
            self.has_passed = True
        else:
            self.report_failure(subtest, error)

    def addExpectedFailure(self, test, error):
        self.report("ok", test, " # SKIP It is known to fail")

    def addUnexpectedSuccess(self, test):
        super().addUnexpectedSuccess(test)
        self.report("not ok", test)


def main():
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in sys.argv[1:]] or None
    tests = loader.loadTestsFromModule(sys.modules["__main__"])
    if tests.countTestCases() == 0:
        sys.exit("There is no such test")
    result = TapResult()
    tests.run(result)
    print(f"1..{result.n_lines}")
    sys.exit(not result.wasSuccessful())
