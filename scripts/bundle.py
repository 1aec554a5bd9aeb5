#!/usr/bin/env python3
"""bundle.py CONDA LIBRARIES LICENCES PACKAGES FILE...: frees programs from their conda environment.

It copies the libraries that the files need from CONDA into the folder LIBRARIES, points all of them at
that folder, and puts the licences of their packages into LICENCES. PACKAGES names, with commas, those
that are shipped in another way, such as headers and fonts.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

# These come from the system, in versions that RHEL 8 has.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|util|resolv|pthread))\.so\.\d+")
NEWEST_GLIBC = (2, 28)
PRIVATE_RUNTIME = "libstdc++-ridgeline.so.6"


def patchelf(*arguments: str | Path) -> str:
    return subprocess.run(["patchelf", *arguments], check=True, capture_output=True, text=True).stdout


def copy_needed(conda: Path, libraries: Path, files: list[Path]) -> dict[Path, Path]:
    """Gives each copy with its original."""
    copies: dict[Path, Path] = {}
    pending = list(files)
    while pending:
        for name in patchelf("--print-needed", pending.pop()).split():
            copy = libraries / (PRIVATE_RUNTIME if name == "libstdc++.so.6" else name)
            if SYSTEM.fullmatch(name) or copy in copies:
                continue
            copies[copy] = (conda / "lib" / name).resolve(strict=True)
            shutil.copy(copies[copy], copy)
            pending.append(copy)
    return copies


def use_private_runtime(file: Path) -> None:
    """Python may have loaded the system's older C++ library, so ours must share no symbol with it.

    Ours gets other names for its symbols' versions, and loses the binding that makes a symbol unique in a
    process whatever its version.
    """
    unique, weak = 10, 2
    content = bytearray(file.read_bytes())
    with file.open("rb") as stream:
        elf = ELFFile(stream)
        names, symbols = elf.get_section_by_name(".dynstr"), elf.get_section_by_name(".dynsym")
        text = names.data().replace(b"\0GLIBCXX_", b"\0RIDGEXX_").replace(b"\0CXXABI_", b"\0RIDABI_")
        content[names["sh_offset"] : names["sh_offset"] + len(text)] = text
        first = symbols["sh_offset"] + 4  # st_info
        for at in range(first, first + symbols["sh_size"], symbols["sh_entsize"]):
            if content[at] >> 4 == unique:
                content[at] = weak << 4 | content[at] & 15
    file.write_bytes(content)
    patchelf("--replace-needed", "libstdc++.so.6", PRIVATE_RUNTIME, file)
    if file.name == PRIVATE_RUNTIME:
        patchelf("--set-soname", PRIVATE_RUNTIME, file)


def require_old_system(file: Path) -> None:
    with file.open("rb") as stream:
        needs = ELFFile(stream).get_section_by_name(".gnu.version_r")
        for _, versions in needs.iter_versions() if needs else ():
            for version in versions:
                family, _, number = version.name.partition("_")
                if family == "GLIBC" and tuple(map(int, number.split("."))) > NEWEST_GLIBC:
                    sys.exit(f"{file} needs {version.name}, which RHEL 8 lacks")


def copy_licences(conda: Path, originals: set[Path], named: list[str], licences: Path) -> None:
    """The list has each package's recipe, which names its source."""
    lines = []
    for record in sorted((conda / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        name = package["name"]
        if name not in named and not any(conda / file in originals for file in package["files"]):
            continue
        lines.append("{name} {version} (conda-forge, build {build}): {license}".format_map(package))
        info = Path(package["link"]["source"]) / "info"
        if not info.exists():
            sys.exit(f"The licence of {name} has gone from conda's cache. Delete {conda}, and try again")
        for part in ("licenses", "recipe"):
            if (info / part).exists():
                shutil.copytree(info / part, licences / name / part, dirs_exist_ok=True)
    (licences / "PACKAGES.txt").write_text("\n".join(lines) + "\n")


def main() -> None:
    conda, libraries, licences = (Path(argument).resolve() for argument in sys.argv[1:4])
    files = [Path(argument).resolve() for argument in sys.argv[5:]]
    libraries.mkdir(parents=True, exist_ok=True)
    copies = copy_needed(conda, libraries, files)
    for file in [*files, *copies]:
        subprocess.run(["strip", "--strip-unneeded" if file in files else "--strip-debug", file], check=True)
        use_private_runtime(file)
        patchelf("--force-rpath", "--set-rpath", f"$ORIGIN/{os.path.relpath(libraries, file.parent)}", file)
        require_old_system(file)
    copy_licences(conda, set(copies.values()), sys.argv[4].split(","), licences)


if __name__ == "__main__":
    main()
