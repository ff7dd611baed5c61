"""Makes one function below a folder raise as it starts. The number picks it from a seeded shuffle."""
import ast
import pathlib
import random
import sys

folder, number = sys.argv[1], int(sys.argv[2])
functions = []
for path in sorted(pathlib.Path(folder).rglob("*.py")):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first = node.body[1 if ast.get_docstring(node) and len(node.body) > 1 else 0]
            if first.lineno > node.lineno and not getattr(first, "decorator_list", None):
                functions.append((path, node.name, first.lineno, first.col_offset))
random.Random(16).shuffle(functions)

path, name, line, column = functions[number]
lines = path.read_text().split("\n")
lines.insert(line - 1, " " * column + "raise RuntimeError('broken')")
path.write_text("\n".join(lines))
print(f"{path.name}:{name}")
