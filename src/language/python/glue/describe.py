"""Prints what `Description` in interpreter.rs reads."""

import sys

# The current folder may hold a student's `os.py`.
sys.path[:] = filter(None, sys.path)
assert sys.version_info >= (3, 10), "it is older than 3.10"


def describe() -> None:
    import json
    import os
    import site

    sites = [it for it in (site.getusersitepackages(), *site.getsitepackages()) if it in sys.path]
    standard = os.path.dirname(os.__file__)
    installed = [standard, os.path.join(sys.prefix, "pyvenv.cfg"), *sites]
    installed += [it for it in sys.path if os.path.isfile(it) or it.endswith("lib-dynload")]
    chosen = map(os.path.abspath, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    known = {*installed, *(chosen if os.environ.get("PYTHONPATH") else ())}
    projects = [it for it in sys.path if it not in known]
    # An editable install may bring an importer of its own. PEP 610 says where its project is.
    for folder in sites:
        for name in os.listdir(folder):
            try:
                with open(os.path.join(folder, name, "direct_url.json"), "rb") as file:
                    origin = json.load(file)
            except (OSError, ValueError):
                continue
            if origin.get("dir_info", {}).get("editable"):
                from urllib.parse import unquote, urlparse

                project = unquote(urlparse(origin["url"]).path)
                projects += [project, os.path.join(project, "src")]
    facts = {
        "version": f"Python {sys.version.split()[0]}",
        "program": sys.executable,
        "installed": installed,
        "projects": projects,
        "user_base": site.getuserbase(),
    }
    print(json.dumps(facts))


describe()
