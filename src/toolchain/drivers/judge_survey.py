"""Reads a program's bytecode for judge_server.py: what it imports, and what it could leave behind."""

import dis
import os
import sys
from importlib.machinery import PathFinder
from types import CodeType

# The server puts right what a run can change in `random`, and in these members of `sys`.
RESTORED_IN_SYS = {
    *("argv", "exit", "float_info", "getrecursionlimit", "maxsize", "setrecursionlimit"),
    *("stderr", "stdin", "stdout", "__doc__", "__name__"),
}
HARMLESS_MODULES = {
    *("__future__", "array", "bisect", "collections", "copy", "dataclasses", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "random", "re", "string", "sys"),
    "typing",
}
FAR_REACHING_NAMES = {
    *("__builtins__", "__del__", "__dict__", "__import__", "delattr", "eval", "exec", "getattr"),
    *("globals", "open", "setattr", "vars"),
}
STANDARD_FOLDER = os.path.dirname(os.__file__)


def parts(code: CodeType) -> "list[CodeType]":
    """The code itself, and that of its functions and classes."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [code, *(part for constant in inner for part in parts(constant))]


def users_files(module: str) -> "list[str] | None":
    """The files that an import of the user's own module runs. `None` for an installed module."""
    names = module.split(".")
    spec = None if names[0] in sys.builtin_module_names else PathFinder.find_spec(names[0])
    if spec is None:
        return None
    folders = list(spec.submodule_search_locations or [])
    place = folders[0] if folders else spec.origin or ""
    is_on_site_path = not {"site-packages", "dist-packages"}.isdisjoint(place.split(os.sep))
    if is_on_site_path or place.startswith(STANDARD_FOLDER + os.sep):
        return None
    stems = [os.path.join(place, *names[1:end]) for end in range(1, len(names) + 1)]
    files = [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
    return [file for file in (files if folders else [place]) if os.path.isfile(file)]


def imports(code: CodeType) -> "list[str]":
    """Lists the imports in order. `from a import b` gives `a` and `a.b`, which may be no module."""
    found, module = [], ""
    for instruction in (each for part in parts(code) for each in dis.get_instructions(part)):
        if instruction.opname == "IMPORT_NAME":
            module = instruction.argval
            found.append(module)
        elif instruction.opname == "IMPORT_FROM":
            found.append(f"{module}.{instruction.argval}")
    return [name for name in dict.fromkeys(found) if name[:1] not in ("", ".")]


def installed_imports(code: CodeType, seen: "set[str]") -> "list[str]":
    """The installed modules that it imports, by itself or through the user's own modules."""
    found = []
    for module in imports(code):
        files = users_files(module)
        if files is None:
            found.append(module)
        for path in (path for path in files or [] if path not in seen):
            seen.add(path)
            try:
                with open(path, "rb") as file:
                    found += installed_imports(compile(file.read(), path, "exec"), seen)
            except (OSError, SyntaxError, ValueError):
                continue
    return found


def sets_attributes_only_on_self(code: CodeType) -> bool:
    previous = ""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("STORE_ATTR", "DELETE_ATTR") and previous != "self":
            return False
        previous = str(instruction.argval)
    return True


def keeps_to_itself(code: CodeType, implicit_modules: "set[str]") -> bool:
    """Whether all that a run changes goes with its module, or is put right by the server."""
    names = {name for part in parts(code) for name in part.co_names} | implicit_modules
    forbidden = FAR_REACHING_NAMES | (set(dir(sys)) - RESTORED_IN_SYS if "sys" in names else set())
    return (
        names.isdisjoint(forbidden)
        and all(map(sets_attributes_only_on_self, parts(code)))
        and all(
            module.split(".")[0] in HARMLESS_MODULES and users_files(module) is None
            for module in (*imports(code), *implicit_modules)
        )
    )
