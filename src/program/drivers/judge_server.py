"""Runs a Python file again and again, each time in a fork of one started interpreter.

The arguments are the file, and the function to call or "" for a stdin program. For each line on
stdin, which may hold an argument for the program, it answers with a line for engine/warm.rs.
"""

import atexit
import dis
import gc
import os
import resource
import signal
import sys
from types import CodeType

import judge_driver


def import_what_it_will(code: CodeType) -> None:
    """Only the standard library: the file's own modules must start afresh in each run."""
    standard = getattr(sys, "stdlib_module_names", ())
    for instruction in dis.get_instructions(code):
        name = str(instruction.argval)
        if instruction.opname == "IMPORT_NAME" and name.split(".")[0] in standard:
            try:
                __import__(name)
            except ImportError:
                continue


def run_as_main(code: CodeType) -> int:
    module = type(sys)("__main__")
    module.__file__ = code.co_filename
    sys.modules["__main__"] = module
    status = 0
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as ending:
        status = 0 if ending.code in (None, 0) else 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    # Files that the program opened on stdout are flushed as they are dropped.
    vars(module).clear()
    if not sys.stdout.closed:
        sys.stdout.flush()
    return status


def run_in_child(code: CodeType, function: str, paths: "list[str]") -> None:
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(paths[0], os.O_RDONLY), 0)
        os.dup2(os.open(paths[1], os.O_WRONLY | os.O_CREAT, 0o600), 1)
        if function:
            judge_driver.call(code, function)
        status = 0 if function else run_as_main(code)
    finally:
        os._exit(status)


def main() -> None:
    path, function = sys.argv[1:]
    code = judge_driver.load(path)
    sys.path[0] = os.path.dirname(path)
    import_what_it_will(code)
    paths = [os.environ["JUDGE_INPUT"], os.devnull if function else os.environ["JUDGE_OUTPUT"]]
    largest_file = int(os.environ["JUDGE_LARGEST_FILE"])
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    # A collection in the child would touch, and so copy, every page.
    gc.freeze()
    while request := os.read(0, 4096):
        sys.argv = [path, *request.decode().split()]
        child = os.fork()
        if child == 0:
            run_in_child(code, function, paths)
        _, status, usage = os.wait4(child, 0)
        try:
            os.killpg(child, signal.SIGKILL)
        except OSError:
            pass
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        os.write(1, f"{os.waitstatus_to_exitcode(status)} {peak}\n".encode())


if __name__ == "__main__":
    main()
