"""The names that LeetCode lets a Python file use without an import.

Importing all its modules would take longer than most cases do, so this looks only for the names that
the file reads and doesn't define.
"""

import builtins
import opcode
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

# These modules are offered as by `from ... import *`. The first module that has a name gives it,
# and the modules that load quickly come first.
STARRED = (
    *("math", "itertools", "bisect", "heapq", "operator", "collections", "functools", "string"),
    *("random", "re", "copy", "typing", "datetime", "statistics", "io", "sys", "json"),
    "sortedcontainers",
)
# These modules are offered as by `import ...`. They win over the starred names, so `bisect` and
# `random` are the modules.
MODULES = {*STARRED, "time", "threading"}


def operands(code: "CodeType", *operations: str) -> "Iterator[str]":
    """The names that these operations work on. `dis` would take milliseconds for this."""
    operand = 0
    for number, low_byte in zip(code.co_code[::2], code.co_code[1::2]):
        operand, operation = operand << 8 | low_byte, opcode.opname[number]
        if operation in operations:
            has_flag_bit = operation == "LOAD_GLOBAL" and sys.version_info >= (3, 11)
            yield code.co_names[operand >> has_flag_bit]
        if operation != "EXTENDED_ARG":
            operand = 0


def undefined_names(module: "CodeType") -> "set[str]":
    read: set[str] = set()
    defined = {*vars(builtins), *operands(module, "STORE_NAME"), "ListNode", "TreeNode"}
    parts = [module]
    for part in parts:
        parts += (constant for constant in part.co_consts if isinstance(constant, type(module)))
        read.update(operands(part, "LOAD_GLOBAL"))
        read.update(set(operands(part, "LOAD_NAME")).difference(operands(part, "STORE_NAME")))
        defined.update(operands(part, "STORE_GLOBAL"))
    return {name for name in read - defined if not name.startswith("_")}


def is_importable(module: str) -> bool:
    try:
        __import__(module)
    except ImportError:
        return False
    return True


def find(code: "CodeType") -> "dict[str, str]":
    """Imports what the file needs, and gives the module of each name."""
    names = undefined_names(code)
    found = {name: name for name in names & MODULES if is_importable(name)}
    names -= MODULES
    for module in STARRED:
        if names and is_importable(module):
            members = vars(sys.modules[module])
            offered = names.intersection(members.get("__all__", members))
            found.update(dict.fromkeys(offered, module))
            names -= offered
    return found
