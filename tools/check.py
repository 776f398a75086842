"""Run every check, installing what they need first: python3 tools/check.py [PYTEST ARGS]"""

import os
import subprocess
import sys

import environment

LINTS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
TESTS = ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadgroup", *sys.argv[1:]]


def start(program: str, *arguments: str) -> "subprocess.Popen[bytes]":
    print("$", program, *arguments, flush=True)
    return subprocess.Popen([str(environment.PROGRAMS / program), *arguments], cwd=environment.ROOT)


def main() -> int:
    environment.prepare("dev")
    os.environ["PYTHONPATH"] = str(environment.ROOT)  # in an iCloud folder, Python skips the link that pip made
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles our sources again
    with start(*TESTS) as tests:  # they begin by compiling on one core, which leaves another for the lints
        failed = [lint[0] for lint in LINTS if start(*lint).wait()]
    failed += ["pytest"] * bool(tests.returncode)
    if failed:
        print("Failed:", ", ".join(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
