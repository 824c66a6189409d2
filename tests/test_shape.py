"""What keeps the code easy to find one's way in, beside import-linter's contracts."""

import re
from collections import Counter
from graphlib import TopologicalSorter

import grimp

from support import ROOT

SOURCE = {path: path.read_text("utf-8") for path in ROOT.glob("ohio_lab/**/*.py")}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("ohio_lab", cache_dir=None)
    imports = {m: graph.find_modules_directly_imported_by(m) - {m} for m in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) >= len(SOURCE)


def test_no_two_classes_share_a_name():
    names = Counter(re.findall(r"^class ([A-Za-z]\w*)", "\n".join(SOURCE.values()), re.MULTILINE))
    assert len(names) > 100 and [name for name, times in names.items() if times > 1] == []


def test_the_architecture_page_names_files_that_exist():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w/]+(?:\.py|/))`", page)
    paths = [path.as_posix() + "/" * path.is_dir() for path in ROOT.glob("[ot]*/**/*")]
    missing = [name for name in named if not any(f"/{name}" in path for path in paths)]
    assert len(named) > 30 and missing == []
