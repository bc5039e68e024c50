"""`python -m rasa_ssa.project.tether MODULE ARGUMENT...` runs a module until its standard input closes.

The parent holds the other end of that pipe, so the child ends even when the parent is killed outright.
"""

import os
import runpy
import sys
import threading


def _exit_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, args=[sys.stdin.fileno()], daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
