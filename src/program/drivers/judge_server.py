"""Runs a Python file again and again in one started interpreter: each time in a fork, or just in
a new module if the file has no way to leave anything behind.

The arguments are the file, and the function to call or "" for a stdin program. For each line on
stdin, which holds the program's arguments, it answers with a line for engine/warm.rs.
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

STATELESS_MODULES = {
    *("__future__", "array", "bisect", "collections", "copy", "dataclasses", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "re", "string", "typing"),
}
FAR_REACHING_NAMES = {
    *("__builtins__", "__dict__", "__import__", "delattr", "eval", "exec", "exit", "getattr"),
    *("globals", "input", "open", "quit", "setattr", "vars"),
}


def keeps_to_itself(code: CodeType) -> bool:
    previous = ""
    for instruction in dis.get_instructions(code):
        name = instruction.opname
        if name == "IMPORT_NAME" and instruction.argval not in STATELESS_MODULES:
            return False
        if name in ("STORE_ATTR", "DELETE_ATTR") and previous != "self":
            return False
        previous = str(instruction.argval)
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return FAR_REACHING_NAMES.isdisjoint(code.co_names) and all(map(keeps_to_itself, inner))


def peak_bytes(usage: "resource.struct_rusage") -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def serve_in_place(code: CodeType, function: str) -> None:
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    peak = 0
    # A peak never goes down, so after a high one a new server must take over.
    while peak < 64 << 20 and os.read(0, 4096):
        judge_driver.call(code, function)
        peak = peak_bytes(resource.getrusage(resource.RUSAGE_SELF))
        os.write(replies, b"0 %d\n" % peak)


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
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    # Files that the program opened on stdout are flushed as they are dropped.
    vars(module).clear()
    for stream in (sys.stdout, sys.stderr):
        if not stream.closed:
            stream.flush()
    return status


def run_in_child(code: CodeType, function: str, paths: "list[str]") -> None:
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(paths[0], os.O_RDONLY), 0)
        for stream, path in enumerate(paths[1:], start=1):
            os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), stream)
        if function:
            judge_driver.call(code, function)
        status = 0 if function else run_as_main(code)
    except BaseException as error:  # noqa: BLE001
        sys.__excepthook__(type(error), error, error.__traceback__)
        sys.stderr.flush()
    finally:
        os._exit(status)


def main() -> None:
    path, function = sys.argv[1:]
    code = judge_driver.load(path, judge_driver.LAZY_ANNOTATIONS if function else 0)
    sys.path[0] = os.path.dirname(path)
    if function:
        judge_driver.find_neighbours(code)
    import_what_it_will(code)
    outputs = [os.devnull] if function else [os.environ["JUDGE_OUTPUT"], os.environ["JUDGE_ERRORS"]]
    paths = [os.environ["JUDGE_INPUT"], *outputs]
    largest_file = int(os.environ["JUDGE_LARGEST_FILE"])
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    # A collection in the child would touch, and so copy, every page.
    gc.freeze()
    if function and keeps_to_itself(code):
        return serve_in_place(code, function)
    while request := os.read(0, 4096):
        sys.argv = [path, *request.decode().split("\x1f")[:-1]]
        child = os.fork()
        if child == 0:
            run_in_child(code, function, paths)
        _, status, usage = os.wait4(child, 0)
        try:
            os.killpg(child, signal.SIGKILL)
        except OSError:
            pass
        exit_code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
        os.write(1, b"%d %d\n" % (exit_code, peak_bytes(usage)))


if __name__ == "__main__":
    main()
