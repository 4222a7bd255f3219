import pytest

from tools.bench.__main__ import PAGE, SECTIONS
from tools.bench.data import constructor, every_pair
from tools.bench.results import Table, against, markdown, with_section
from tools.bench.workbench import Workbench


@pytest.mark.parametrize("section", SECTIONS)
def test_a_section_replaces_only_its_own_tables(section):
    page = PAGE.read_text("utf-8")
    first, second = (markdown(Table("Title", ["", "ms"], [["row", cell]])) for cell in ("A1", "B2"))
    rewritten = with_section(with_section(page, section, first), section, second)
    assert "| row | B2 |" in rewritten and "| row | A1 |" not in rewritten
    assert rewritten.count("<!--") == page.count("<!--")


def test_a_ratio_above_one_means_faster():
    assert against(100, 250) == "100 (2.5x)"


def test_the_smallest_heap_follows_what_a_program_needs(tmp_path, x64):
    bench = Workbench(tmp_path, interpreter=x64)
    small, large = (bench.smallest_heap(f"bytearray({size} * 1024)") for size in (20, 60))
    assert int(large[:-1]) - int(small[:-1]) in (40, 41, 42)
    with pytest.raises(RuntimeError, match="NameError"):
        bench.smallest_heap("undefined")


def test_every_pair_can_be_made_on_a_board(tmp_path, x64):
    jobs = ", ".join(f"{constructor(*pair)}.job" for pair in every_pair())
    program = f"import smidgen\nprint([(job.method, job.learner) for job in [{jobs}]])"
    assert Workbench(tmp_path, interpreter=x64).run(program).strip() == str(every_pair())
