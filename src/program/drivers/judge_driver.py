"""Calls a Python function with the judge's arguments. See schema/wire.rs for the encoding.

It imports as little as it can, because it starts once for every case.
"""

import os
import sys

# As `from __future__ import annotations`: sites offer `List` without an import.
LAZY_ANNOTATIONS = {6: 0, 7: 0x100000}.get(sys.version_info[1], 0x1000000)

STANDARD_PATH = sys.path[:]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType


def decode(word: str, words: "Iterator[str]") -> object:
    tag, body = word[0], word[1:]
    if tag == "[":
        return [decode(next(words), words) for _ in range(int(body))]
    if tag == "s":
        return bytes.fromhex(body).decode()
    return float(body) if tag == "f" else body == "1" if tag == "b" else int(body)


def text(tag: str, string: str) -> str:
    return tag + string.encode(errors="surrogatepass").hex()


def encode(value: object, depth: int = 0) -> str:
    if isinstance(value, bool):
        return f"b{value:d}"
    if isinstance(value, int):
        return f"i{value:d}"
    if isinstance(value, float):
        return f"f{float(value)!r}"
    if isinstance(value, str):
        return text("s", value)
    if isinstance(value, (list, tuple)) and depth < 20:
        return " ".join([f"[{len(value)}", *(encode(item, depth + 1) for item in value)])
    if hasattr(value, "tolist"):
        return encode(value.tolist(), depth)
    return text("?", repr(value)[:200])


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


def answer(code: "CodeType", name: str, arguments: "list[object]") -> str:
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
        return encode(function(*arguments)) if function else "!"
    except BaseException as error:  # noqa: BLE001
        never_entered = error.__traceback__ and not error.__traceback__.tb_next
        if isinstance(error, TypeError) and never_entered:
            return text("!", str(error))
        return report(error, code.co_filename)


def call(code: "CodeType", name: str) -> None:
    with open(os.environ["JUDGE_CALL"], "rb") as file:
        words = iter(file.read().decode().split())
    result_path, caller = os.environ["JUDGE_RESULT"], os.getpid()
    result = answer(code, name, [decode(word, words) for word in words])
    if os.getpid() == caller:
        with open(result_path, "wb") as file:
            file.write(result.encode())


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
