"""Run `skirmish` from this folder, installing it first if need be: python3 tools/run.py [ARGS]"""

import sys

import environment

if __name__ == "__main__":
    environment.prepare()
    environment.hand_over(*sys.argv[1:])
