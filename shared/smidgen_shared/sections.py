"""Reading a model's sections, with every index checked."""

from smidgen_shared.buffers import new_buffer
from smidgen_shared.job import Job
from smidgen_shared.layout import layout
from smidgen_shared.limits import check_limits
from smidgen_shared.spec import unpack
from smidgen_shared.trees import check_trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    Places = dict[str, tuple[int, int]]


def read_job(file: "BinaryIO", places: "Places") -> Job:
    size = places.get("SPEC", (0, 0))[1]
    if not 0 < size < 32768:
        raise ValueError("damaged model: no settings")
    job = unpack(_read(file, places["SPEC"], new_buffer(4, size // 4), 4))
    check_limits(job)
    if not job.trained:
        raise ValueError("damaged model: no members")
    known = ["SPEC"] + [part[0] for part in layout(job, True)]
    # Lower-case sections, such as the names of columns, can be ignored safely.
    if sorted(known) != sorted(tag for tag in places if not tag.islower()):
        raise ValueError("damaged model: wrong sections for its method")
    return job


def read_sections(
    file: "BinaryIO", places: "Places", job: Job, learning: bool, memory: "dict[str, Any]"
) -> None:
    """Fill the buffers in `memory`, adding any that it lacks, and check what they hold."""
    for tag, item_bytes, count in layout(job, learning):
        size = places[tag][1]
        if count and size != count * item_bytes:
            raise ValueError(f"damaged model: {tag} has the wrong size")
        if tag not in memory:
            memory[tag] = new_buffer(item_bytes, size // item_bytes)
        _read(file, places[tag], memory[tag], item_bytes)
        if not _is_sound(job, tag, memory[tag], size // item_bytes):
            raise ValueError(f"damaged model: {tag} holds impossible values")


def _read(file: "Any", place: "tuple[int, int]", buffer: "Any", item_bytes: int) -> "Any":
    offset, size = place
    file.seek(offset)
    if (file.readinto(memoryview(buffer)[: size // item_bytes]) if size else 0) != size:
        raise ValueError("damaged model: a section has the wrong size")
    return buffer


def _is_sound(job: Job, tag: str, items: "Any", count: int) -> bool:
    if tag == "TREE":
        linear = job.learner == "linear-tree"  # the plain walk would read a slot as a vote
        return check_trees(items, count, job.features, job.classes, linear)
    if tag == "SIZE":
        return max(items) <= job.sample
    if tag == "SCAL":  # kernels divide by the deviation, and shift by the exponent
        return max(items) < 1 << 30 and all(items[at] for at in range(2, count, 3))
    if tag == "UNIT":  # an exponent
        return items[0] < 512
    if tag == "CALI":
        return items[0] <= 8192
    if tag == "EDGE":
        return all(items[at - 1] <= items[at] for at in range(count) if at % job.bins)
    return True
