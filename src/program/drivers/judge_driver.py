"""Calls a Python function with the judge's arguments. See schema/wire.rs for the encoding.

It imports as little as it can, because it starts once for every case.
"""

import os
import sys

# As `from __future__ import annotations`: sites offer `List` without an import.
LAZY_ANNOTATIONS = {6: 0, 7: 0x100000}.get(sys.version_info[1], 0x1000000)

STANDARD_PATH = sys.path[:]

# How many bytes are read, and how many items are written, at a time.
PIECE, BATCH = 1 << 16, 1 << 12

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any, BinaryIO, TextIO


def scalar(word: bytes) -> object:
    tag, body = word[:1], word[1:]
    if tag == b"s":
        return bytes.fromhex(body.decode()).decode()
    return float(body) if tag == b"f" else body == b"1" if tag == b"b" else int(body)


def scalars(words: bytes) -> "list[Any]":
    try:
        # Most large inputs are integers, which this reads with no Python code for each.
        return list(map(int, words.translate(None, b"il").split()))
    except ValueError:
        return list(map(scalar, words.split()))


def pieces(file: "BinaryIO") -> "Iterator[bytes]":
    """The file in pieces of whole words, so that it is never in memory beside its values."""
    rest = b""
    while True:
        more = file.read(max(PIECE, len(rest)))
        if not more:
            yield rest
            return
        whole, _, rest = (rest + more).rpartition(b" ")
        yield whole


def decode(file: "BinaryIO") -> "list[object]":
    arguments: list[object] = []
    # The list that is being filled and how many items it lacks, and the same for the lists around it.
    items, lacking = arguments, sys.maxsize
    outer: list[tuple[list[object], int]] = []
    for piece in pieces(file):
        # Each part but the first starts with the length of a list.
        for index, part in enumerate(piece.replace(b"[", b"[i").split(b"[")):
            values, start = scalars(part), 0
            if index:
                inner: list[object] = []
                items.append(inner)
                outer.append((items, lacking - 1))
                items, lacking, start = inner, values[0], 1
            while start + lacking <= len(values):
                items += values[start : start + lacking]
                start += lacking
                items, lacking = outer.pop()
            items += values[start:]
            lacking -= len(values) - start
    return arguments


def text(tag: str, string: str) -> str:
    return tag + string.encode(errors="surrogatepass").hex()


def encode(value: object, write: "Callable[[str], object]", depth: int = 0) -> None:
    if isinstance(value, bool):
        write("b1 " if value else "b0 ")
    elif isinstance(value, int):
        write(f"i{value:d} ")
    elif isinstance(value, float):
        write(f"f{float(value)!r} ")
    elif isinstance(value, str):
        write(text("s", value) + " ")
    elif isinstance(value, (list, tuple)) and depth < 20:
        write(f"[{len(value)} ")
        for start in range(0, len(value), BATCH):
            batch = tuple(value[start : start + BATCH])
            if set(map(type, batch)) == {int}:
                write("i%d " * len(batch) % batch)
            else:
                for item in batch:
                    encode(item, write, depth + 1)
    elif hasattr(value, "tolist"):
        encode(value.tolist(), write, depth)
    else:
        write(text("?", repr(value)[:200]) + " ")


def report(error: BaseException, path: str) -> str:
    """Prints the user's part of the traceback, and sums it up."""
    # The user's folder may hold a `token.py` or the like.
    import_path, sys.path = sys.path, STANDARD_PATH[:]
    import traceback

    sys.path = import_path
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != path:
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    lines = [line for frame, line in traceback.walk_tb(trace) if frame.f_code.co_filename == path]
    what = (
        f"threw {type(error).__name__}: {error}" if str(error) else f"threw {type(error).__name__}"
    )
    if isinstance(error, SystemExit):
        what = "exited in place of returning"
    elif isinstance(error, ModuleNotFoundError):
        what = f"needs the module {error.name}, which isn't installed for this Python,"
    return text("e", what[:300] + (f" at {path}:{lines[-1]}" if lines else ""))


def find(names: "dict[str, object]", name: str) -> "Callable[..., object] | None":
    found, owner = names.get(name), names.get("Solution")
    if not callable(found) and isinstance(owner, type):
        found = getattr(owner(), name, None)
    return found if callable(found) else None


def has_read_stdin() -> bool:
    try:
        return os.lseek(0, 0, os.SEEK_CUR) > 0
    except OSError:
        return False


def answer(
    code: "CodeType", name: str, arguments: "list[object]", save: "Callable[[object], None]"
) -> str:
    """Saves what the function returns and gives "", or else gives the encoded failure."""
    module = type(sys)("submission")
    module.__file__ = code.co_filename
    sys.modules[module.__name__] = module
    try:
        exec(code, vars(module))  # noqa: S102
    except BaseException as error:  # noqa: BLE001
        # The file's own way of reading stdin, or of ending, isn't what is graded.
        is_own_harness = isinstance(error, SystemExit) or has_read_stdin()
        if not (is_own_harness and name in vars(module)):
            return report(error, code.co_filename)
    try:
        function = find(vars(module), name)
        if not function:
            return "!"
        save(function(*arguments))
        return ""
    except BaseException as error:  # noqa: BLE001
        never_entered = error.__traceback__ and not error.__traceback__.tb_next
        if isinstance(error, TypeError) and never_entered:
            return text("!", str(error))
        return report(error, code.co_filename)


def call(code: "CodeType", name: str) -> None:
    with open(os.environ["JUDGE_CALL"], "rb") as file:
        arguments = decode(file)
    result_path, caller = os.environ["JUDGE_RESULT"], os.getpid()

    def open_result() -> "TextIO":
        # A process that the function has forked may come back here too.
        return open(result_path if os.getpid() == caller else os.devnull, "w", encoding="utf-8")

    def save(value: object) -> None:
        with open_result() as result:
            encode(value, result.write)

    failure = answer(code, name, arguments, save)
    if failure:
        with open_result() as result:
            result.write(failure)


def load(path: str, flags: int = LAZY_ANNOTATIONS) -> "CodeType":
    with open(path, "rb") as file:
        code: CodeType = compile(file.read(), path, "exec", flags)
    return code


def find_neighbours(code: "CodeType") -> None:
    """Lets the file import the modules beside it. Unless it names one, they come after the standard
    ones, so that an unrelated `re.py` there breaks nothing."""
    own = os.environ["JUDGE_SOURCE"]
    folder = os.path.dirname(own)
    modules = (os.path.join(folder, f"{name}.py") for name in code.co_names)
    names_one = any(path != own and os.path.exists(path) for path in modules)
    sys.path.insert(1 if names_one else len(sys.path), folder)


def main(name: str) -> None:
    code = load(os.path.join(os.path.dirname(__file__), "submission.py"))
    find_neighbours(code)
    call(code, name)
