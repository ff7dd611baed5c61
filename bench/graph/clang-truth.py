"""Prints every call in a repository's C or C++ as Clang resolves it, as a `Truth` of score.ts.

    python3 clang-truth.py REPOSITORY [COMPILER FLAG...]

A source file that does not compile with the flags, as for want of a test framework, is left out.
"""
import ctypes
import functools
import json
import os
import re
import sys
from pathlib import Path

from clang.cindex import CursorKind as Kind, Index, SourceLocation, TranslationUnit, c_object_p, conf

STANDARDS = {".c": "gnu11", ".cc": "c++17", ".cpp": "c++17", ".cxx": "c++17"}
FUNCTIONS = {Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.FUNCTION_TEMPLATE, Kind.CONSTRUCTOR, Kind.DESTRUCTOR}
CALLEE = re.compile(r"\b([A-Za-z_]\w*)\s*\(")

os.chdir(sys.argv[1])
declared = {}  # By symbol: its definitions, or else its declarations.
bodies = {}  # By path: the lines of each function.
sites = {}  # By path, line and symbol.


@functools.cache
def relative(name):
    path = os.path.relpath(name)
    return None if path.startswith("..") else path


@functools.cache
def lines_of(path):
    return Path(path).read_text(errors="replace").split("\n")


def path_of(cursor):
    file = cursor.location.file
    return file and relative(file.name)


def written_line(location):
    """In a macro's argument, the line of the argument and not that of the macro."""
    line = ctypes.c_uint()
    locate = conf.lib.clang_getFileLocation
    locate.argtypes = [SourceLocation, ctypes.POINTER(c_object_p), *[ctypes.POINTER(ctypes.c_uint)] * 3]
    locate(location, None, ctypes.byref(line), None, None)
    return line.value


def declare(cursor):
    """Notes where a callee is declared, and gives its symbol. An instance of a template stands for the template."""
    cursor = conf.lib.clang_getSpecializedCursorTemplate(cursor) or cursor
    path, symbol = path_of(cursor), cursor.get_usr()
    if path:
        place = (path, cursor.spelling, cursor.location.line)
        is_body = cursor.is_definition() or cursor.kind == Kind.MACRO_DEFINITION
        # A prototype is no definition, but a pure virtual method is all that a call can name.
        if is_body or (cursor.kind == Kind.CXX_METHOD and cursor.is_pure_virtual_method()):
            declared.setdefault(symbol, set()).add(place)
    return symbol


def note_call(path, cursor):
    callee = cursor.referenced
    if callee is None:
        return
    first, is_demanded = written_line(cursor.location), callee.kind in FUNCTIONS or callee.kind == Kind.MACRO_DEFINITION
    if callee.kind == Kind.CONSTRUCTOR:
        # Constructing a class is a call of the class. A copy, or a constructor that nobody wrote, need not be reported.
        is_written = callee.location != callee.semantic_parent.location
        is_demanded = is_written and not (callee.is_copy_constructor() or callee.is_move_constructor())
        callee = callee.semantic_parent
    member = next(cursor.get_children(), None)
    last = written_line(member.location) if member is not None and member.kind == Kind.MEMBER_REF_EXPR else first
    # What a macro's body calls, and what an operator or a conversion runs, is not written at the call.
    follows = r"\b" if callee.kind not in FUNCTIONS and callee.kind != Kind.MACRO_DEFINITION else r"\s*[(<]"
    is_spelt = re.search(rf"\b{re.escape(callee.spelling)}{follows}", lines_of(path)[last - 1])
    site = sites.setdefault((path, last, declare(callee)), {"name": callee.spelling, "is_demanded": False})
    site["is_demanded"] |= bool(is_demanded and is_spelt)


def read(unit, seen):
    for top in unit.cursor.get_children():
        path = path_of(top)
        if not path or (path, top.location.offset, top.kind) in seen:
            continue
        seen.add((path, top.location.offset, top.kind))
        bodies.setdefault(path, [])
        for cursor in top.walk_preorder():
            if cursor.kind in FUNCTIONS and cursor.is_definition():
                declare(cursor)
                bodies[path].append((cursor.extent.start.line, cursor.extent.end.line))
            elif cursor.kind in (Kind.CALL_EXPR, Kind.MACRO_INSTANTIATION) and path_of(cursor) == path:
                note_call(path, cursor)


def calls():
    named = set()
    for (path, line, symbol), site in sites.items():
        named.add((path, line, site["name"]))
        places = [dict(zip(("path", "name", "line"), place)) for place in sorted(declared.get(symbol, ()))]
        caller = max((first for first, last in bodies[path] if first <= line <= last), default=0)
        targets, alternatives = (places, []) if site["is_demanded"] else ([], places)
        yield dict(path=path, lines=[line, line], name=site["name"], caller=str(caller), targets=targets,
                   alternatives=alternatives, known=True)
    # Clang says nothing of a macro's body, a branch of `#if` that is not taken, or a call that depends on a template.
    for path in bodies:
        for line, text in enumerate(lines_of(path), 1):
            for name in CALLEE.findall(text):
                if (path, line, name) not in named:
                    yield dict(path=path, lines=[line, line], name=name, caller="", targets=[], alternatives=[], known=False)


index, seen = Index.create(), set()
for source in sorted(path for path in Path().rglob("*") if path.suffix in STANDARDS):
    flags = [f"-std={STANDARDS[source.suffix]}", *sys.argv[2:]]
    unit = index.parse(str(source), flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    if all(diagnostic.severity < diagnostic.Error for diagnostic in unit.diagnostics):
        read(unit, seen)
json.dump({"paths": sorted(bodies), "calls": list(calls())}, sys.stdout)
