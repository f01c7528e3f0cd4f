"""Runs the tests of the main module, or those named as arguments, and reports them as TAP."""

import sys
import unittest


class TapResult(unittest.TestResult):
    def startTest(self, test):
        super().startTest(test)
        self.n_faults = len(self.errors) + len(self.failures)

    def stopTest(self, test):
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
