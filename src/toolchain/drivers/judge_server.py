"""Runs a Python file again and again in one started interpreter, as exec/server.rs describes: each
time in a fork, or just in a new module if the file has no way to leave anything behind.

The arguments are the file, and the function to call or "" for a stdin program. It imports little,
because a search starts it again for each hash seed.
"""

import atexit
import gc
import io
import os
import resource
import sys
import time
from types import CodeType

import judge_driver
import judge_survey

SIGKILL = 9


class Program:
    def __init__(self, path: str, function: str) -> None:
        self.flags = judge_driver.LAZY_ANNOTATIONS if function else 0
        self.code = judge_driver.load(path, self.flags)
        self.function = function
        self.imports = judge_driver.implicit_imports(self.code, function) if function else {}

    def edited(self, offset: bytes, old: bytes, new: bytes) -> CodeType:
        """An error ends the server, and the judge then builds that mutant as usual."""
        with open(self.code.co_filename, "rb") as file:
            source = file.read()
        start = int(offset) + (3 if source.startswith(b"\xef\xbb\xbf") else 0)
        if not source.startswith(old, start):
            raise ValueError("the source has another text there")
        source = source[:start] + new + source[start + len(old) :]
        code: CodeType = compile(source, self.code.co_filename, "exec", self.flags)
        return code


def import_ahead(code: CodeType) -> None:
    """Only installed modules: the user's own must start afresh in each run."""
    for module in judge_survey.installed_imports(code, set()):
        try:
            __import__(module)
        except Exception:  # noqa: BLE001, S112
            # It is no module, or a run will meet the same error by itself.
            continue
    sys.stdout.flush()


def flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def run_as_main(code: CodeType) -> int:
    """Ends as the interpreter does, in the same order, and gives the exit code."""
    module = type(sys)("__main__")
    module.__file__ = code.co_filename
    sys.modules["__main__"] = module
    streams, status = (sys.stdout, sys.stderr), 0
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as ending:
        if isinstance(ending.code, int):
            status = ending.code & 255
        elif ending.code is not None:
            print(ending.code, file=sys.stderr)
            status = 1
    except BaseException as error:  # noqa: BLE001
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    sys.stdout, sys.stderr = streams
    # Files that the program opened on stdout are flushed as they are dropped.
    vars(module).clear()
    return status


def run(program: Program, request: bytes) -> int:
    *edit, arguments = request.split(b"\x1e")
    code = program.edited(*edit) if edit else program.code
    sys.argv = [code.co_filename, *arguments.decode().split("\x1f")[:-1]]
    if program.function:
        judge_driver.run(code, program.function, program.imports)
    status = 0 if program.function else run_as_main(code)
    flush_streams()
    return status


def peak_bytes(usage: "resource.struct_rusage") -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def reopen(stream: io.TextIOWrapper, number: int) -> io.TextIOWrapper:
    """A standard stream as the interpreter makes it, with nothing in its buffers."""
    raw = io.FileIO(number, "w" if number else "r", closefd=False)
    return io.TextIOWrapper(
        raw
        if number and stream.write_through
        else (io.BufferedWriter if number else io.BufferedReader)(raw),
        encoding=stream.encoding,
        errors=stream.errors,
        newline="\n",
        line_buffering=stream.line_buffering,
        write_through=stream.write_through,
    )


def serve_in_place(program: Program, requests: int, replies: int) -> None:
    streams = [s for s in (sys.stdin, sys.stdout, sys.stderr) if isinstance(s, io.TextIOWrapper)]
    recursion_limit = sys.getrecursionlimit()
    while request := os.read(requests, 4096):
        sys.stdin, sys.stdout, sys.stderr = map(reopen, streams, range(3))
        if "random" in sys.modules:
            sys.modules["random"].seed()
        started = time.process_time()
        status = run(program, request)
        cpu = (time.process_time() - started) * 1e6
        sys.setrecursionlimit(recursion_limit)
        # What the run has dropped may still print as it goes, and must do so in this run.
        sys.modules.pop("submission", None)
        gc.collect()
        flush_streams()
        peak = peak_bytes(resource.getrusage(resource.RUSAGE_SELF))
        os.write(replies, b"%d %d %d\n" % (status, peak, cpu))


def run_in_child(program: Program, requests: int, folder: str) -> None:
    try:
        os.setpgid(0, 0)
        # `random` does this by itself after a fork. Without it, every run would draw the same numbers.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        request = os.read(requests, 4096)
        os.close(requests)
        # The judge may have made the working folder anew since the last run.
        os.chdir(folder)
        if request:
            os._exit(run(program, request))
    finally:
        # A signal leaves the verdict to a fresh process.
        os.kill(os.getpid(), SIGKILL)


def serve_by_forking(program: Program, requests: int, replies: int) -> None:
    folder = os.getcwd()
    # The fork comes before its request, so it is made while the judge is busy with the last run.
    while child := os.fork():
        _, status, usage = os.wait4(child, 0)
        try:
            os.killpg(child, SIGKILL)
        except OSError:
            pass
        exit_code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
        cpu = (usage.ru_utime + usage.ru_stime) * 1e6
        os.write(replies, b"%d %d %d\n" % (exit_code, peak_bytes(usage), cpu))
    os.close(replies)
    run_in_child(program, requests, folder)


def main() -> None:
    path, function = sys.argv[1:]
    program = Program(path, function)
    sys.path[0] = os.path.dirname(path if function else os.path.realpath(path))
    if function:
        judge_driver.find_neighbours(program.code)
    import_ahead(program.code)
    # A fork would lack the threads that an import has started.
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        os._exit(1)
    is_contained = judge_survey.keeps_to_itself(program.code, set(program.imports.values()))
    serve = serve_in_place if is_contained else serve_by_forking
    requests = os.open(os.environ["JUDGE_REQUESTS"], os.O_RDONLY)
    replies = os.open(os.environ["JUDGE_REPLIES"], os.O_WRONLY)
    # A collection then looks only at a run's own objects. In a fork it would copy every page.
    gc.freeze()
    os.write(replies, b"%d\n" % (time.process_time() * 1e6))
    serve(program, requests, replies)


if __name__ == "__main__":
    main()
