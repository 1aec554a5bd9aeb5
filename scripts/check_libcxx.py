#!/usr/bin/env python3
"""check_libcxx.py [WORD...]: compiles all C++ with clang and libc++, which is what a Mac has.

It reads the commands of build/release, and links nothing, since Debian's libraries are built for libstdc++.
WORD picks the files whose path has it. It needs the packages clang-19 and libc++-19-dev.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build/release"
CLANG = ["clang++-19", "-stdlib=libc++", "-fexperimental-library", "-fsyntax-only"]
TYPES = BUILD / "libcxx/bits/types.h"


def use_integers_of_a_mac() -> None:
    """There int64_t is long long, and so another type than size_t's."""
    text = next(Path("/usr/include").glob("*/bits/types.h")).read_text()
    TYPES.parent.mkdir(parents=True, exist_ok=True)
    TYPES.write_text(re.sub(r"signed long int (__u?int64_t;)", r"signed long long int \1", text))


def compiles(entry: dict[str, str]) -> bool:
    flags = [flag for flag in shlex.split(entry["command"])[1:] if flag != "-Werror"]
    command = [*CLANG, *flags, f"-I{TYPES.parents[1]}", "-w", "-ferror-limit=0"]
    result = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(f"Failed: {entry['file']}\n{result.stderr}", flush=True)
    return result.returncode == 0


def main() -> int:
    use_integers_of_a_mac()
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    chosen = [entry for entry in entries if any(word in entry["file"] for word in sys.argv[1:] or [""])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(compiles, chosen))
    print(f"{sum(results)} of {len(results)} files compile with libc++.")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
