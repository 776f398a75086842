"""Run every check, installing what they need first: python3 tools/check.py [PYTEST ARGS]

With --engines, play the signature battles on the engine as users get it, linked each way. That takes some minutes.
"""

import os
import subprocess
import sys

import environment

LINTS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
TESTS = ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadgroup", *sys.argv[1:]]


def start(program: str, *arguments: str) -> "subprocess.Popen[bytes]":
    print("$", program, *arguments, flush=True)
    return subprocess.Popen([str(environment.PROGRAMS / program), *arguments], cwd=environment.ROOT)


def check_engines() -> list[str]:
    failed = []
    for name, plain in (("the users' engine", ""), ("the plainly linked engine", "1")):
        os.environ |= {"NUMBA_BOUNDSCHECK": "0", "SKIRMISH_PLAIN_NUMBA": plain}
        if start("pytest", "-q", "tests/battle/test_repeatable.py").wait():
            failed.append(name)
    return failed


def check_all() -> list[str]:
    with start(*TESTS) as tests:  # they begin by compiling on one core, which leaves another for the lints
        failed = [lint[0] for lint in LINTS if start(*lint).wait()]
    return [*failed, "pytest"] if tests.returncode else failed


def main() -> int:
    environment.prepare("dev")
    os.environ["PYTHONPATH"] = str(environment.ROOT)  # in an iCloud folder, Python skips the link that pip made
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles our sources again
    failed = check_engines() if sys.argv[1:] == ["--engines"] else check_all()
    if failed:
        print("Failed:", ", ".join(failed))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
