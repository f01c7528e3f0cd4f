"""Runs the tests of the main module, or those named as arguments, and reports them as TAP."""

import sys
import unittest


class TapResult(unittest.TestResult):
    def startTest(self, test):
        super().startTest(test)
        self.is_late = False
        self.n_faults = len(self.errors) + len(self.failures)

    def addFailure(self, test, error):
        """A window that did not answer in time gets a second try, and the report says so."""
        if error[0].__name__ == "Impatience":
            self.is_late = True
        super().addFailure(test, error)

    def stopTest(self, test):
        if self.is_late and self.n_faults + 1 == len(self.errors) + len(self.failures):
            print(f"# tried twice: {test.id()}: {self.failures[-1][1].splitlines()[-1]}")
            if type(test)(test.id().rpartition(".")[2]).run().wasSuccessful():
                self.failures.pop()
        passed = self.n_faults == len(self.errors) + len(self.failures)
        print("ok" if passed else "not ok", self.testsRun, test.id().rpartition(".")[2], flush=True)


def main():
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in sys.argv[1:]] or None
    result = TapResult()
    loader.loadTestsFromModule(sys.modules["__main__"]).run(result)
    print(f"1..{result.testsRun}")
    for test, trace in result.errors + result.failures:
        print(test.id(), trace, file=sys.stderr)
    sys.exit(not result.wasSuccessful())
