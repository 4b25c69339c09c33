"""Turns a Jupyter notebook into the module that its code cells make."""

import ast


def source_of(text: str) -> str:
    """Magics are left out, and so is a cell that is not Python."""
    import json  # Slow to load, and seldom needed.

    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    return "\n".join(as_python("".join(cell["source"])) for cell in cells)


def as_python(cell: str) -> str:
    for candidate in cell, "\n".join(map(without_magic, cell.split("\n"))):
        try:
            ast.parse(candidate)
            return candidate
        except SyntaxError:
            pass
    return "\n" * cell.count("\n")


def without_magic(line: str) -> str:
    code = line.lstrip()
    return line[: len(line) - len(code)] + "pass" if code.startswith(("%", "!")) else line
