"""Make the download, or try one out as a new user would.

python3 tools/bundle.py linux FOLDER      writes one archive there; so does `windows`
python3 tools/bundle.py check ARCHIVE     unpacks it somewhere awkward, and runs it
python3 tools/bundle.py lock              chooses the newest dependencies for the next download

It runs on Linux for x86-64, with micromamba. The Windows download also needs Wine, and a check needs Xvfb and xdotool.
"""

import argparse
import platform
import subprocess
import sys
from pathlib import Path

import environment


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("linux", "windows", "check", "lock"))
    parser.add_argument("path", type=Path, nargs="?", default=Path("dist"))
    given = parser.parse_args()
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("The downloads are made on Linux for x86-64.")
    environment.prepare("bundle")
    if Path(sys.prefix) != environment.FOLDER:
        environment.become_python(__file__, *sys.argv[1:])
    from bundling import archive, checking, runtime

    try:
        if given.job == "check":
            return checking.check(given.path.resolve())
        print(runtime.lock() if given.job == "lock" else archive.build(given.job, given.path.resolve()))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{(error.stderr or '')[-2000:]}\n{Path(error.cmd[0]).name} failed.".strip())
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
