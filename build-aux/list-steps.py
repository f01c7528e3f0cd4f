#!/usr/bin/env python3
"""Prints the C table of the descriptors that the given step files define."""

import re
import sys
from pathlib import Path

DEFINITION = re.compile(r"^const LadleDescriptor (ladle_step_\w+) =", re.MULTILINE)


def main() -> None:
    sources = (Path(path).read_text("utf-8") for path in sys.argv[1:])
    names = sorted(name for source in sources for name in DEFINITION.findall(source))
    print('#include "document/descriptor.h"\n')
    for name in names:
        print(f"extern const LadleDescriptor {name};")
    print("\nconst LadleDescriptor *const ladle_steps[] = {")
    for name in names:
        print(f"  &{name},")
    print("  NULL,\n};")


if __name__ == "__main__":
    main()
