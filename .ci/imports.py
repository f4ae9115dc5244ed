"""Fails if source files, or top-level modules, import each other in a circle. The argument is the `src` folder.

A name counts for the file that defines it, whichever module passes it on. Tests and comments do not count.
"""

import graphlib
import re
import sys
from pathlib import Path


def paths(tree):
    """`a::{b, c::d}` as `a::b` and `a::c::d`, each a list of names."""
    inner = re.search(r"((?:\w+::)*)\{([^{}]*)\}", tree)
    if inner:
        leaves = ",".join(inner[1] + leaf.strip() for leaf in inner[2].split(",") if leaf.strip())
        return paths(tree[: inner.start()] + leaves + tree[inner.end() :])
    return [leaf.split(" as ")[0].strip().split("::") for leaf in tree.split(",")]


root, code = Path(sys.argv[1]), {}
for file in root.rglob("*.rs"):
    module = tuple(part for part in file.relative_to(root).with_suffix("").parts if part not in ("mod", "lib"))
    if "tests" not in module and "bin" not in module:
        code[module] = re.sub(r"//.*", "", re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", file.read_text())[0])

USE = r"^ *(pub\S* )?use ([^;]+);"
uses = {module: [(bool(pub), path) for pub, tree in re.findall(USE, text, re.M) for path in paths(tree)] for module, text in code.items()}


def home(module, path):
    """The module that defines what `path` names in `module`, or None if it is another crate's."""
    if not path or path == ["self"]:
        return module
    name, rest = path[0], path[1:]
    step = {"crate": (), "super": module[:-1], "self": module}.get(name, module + (name,))
    if step in code:
        return home(step, rest)
    passed = next((other for _, other in uses[module] if other[-1] == name and other != path), None)
    return home(module, passed + rest) if passed and passed[0] != name else module


files = {}
for module, text in code.items():
    named = [path for is_public, path in uses[module] if not is_public]
    named += [path.split("::") for path in re.findall(r"\w+(?:::\w+)+", re.sub(USE, "", text, flags=re.M))]
    files[module] = {home(module, path) for path in named} - {module, ()}
layers = {}
for module, imported in files.items():
    layers.setdefault(module[:1], set()).update(other[:1] for other in imported if other[:1] != module[:1])

for graph in (files, layers):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as circle:
        sys.exit("These import each other in a circle: " + " -> ".join("::".join(module) for module in reversed(circle.args[1])))
