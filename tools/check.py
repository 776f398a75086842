"""Run every check, installing what they need first: python3 tools/check.py [PYTEST ARGS]"""

import os
import subprocess
import sys

import environment

CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadgroup", *sys.argv[1:]],
]


def main() -> int:
    environment.prepare("dev")
    os.environ["PYTHONPATH"] = str(environment.ROOT)  # in an iCloud folder, Python skips the link that pip made
    failed = []
    for program, *arguments in CHECKS:
        print("$", program, *arguments, flush=True)
        if subprocess.call([str(environment.PROGRAMS / program), *arguments], cwd=environment.ROOT):
            failed.append(program)
    if failed:
        print("Failed:", ", ".join(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
