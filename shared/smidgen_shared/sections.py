"""Which sections a model holds, and reading them with every index checked."""

from array import array

from smidgen_shared.job import Job, unpack
from smidgen_shared.limits import check_limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    Places = dict[str, tuple[int, int]]


def new_buffer(item_bytes: int, count: int) -> "Any":
    """Unsigned items with arbitrary contents. A range gives the length with no temporary copy."""
    if item_bytes == 1:
        return bytearray(count)
    if item_bytes == 4:
        return array("I", range(count))
    return array("H", range(count) if count < 65536 else bytes(2 * count))


def layout(job: Job, learning: bool) -> "list[tuple[str, int, int]]":
    """Each section's tag, item size and item count, in file order. Trees vary in count."""
    cells = job.features * job.bins
    parts = []
    if job.learner == "nearest":
        parts.append(("SCAL", 4, job.features * 3))
        parts.append(("NEAR", 1, job.rounds * job.sample * job.features))
        parts.append(("SIZE", 2, job.rounds))
    elif job.has_tables():
        parts.append(("TABL", 2, job.layers() * (cells + 1) * job.classes))
    else:
        parts.append(("TREE", 4, 0))
    bins_to_predict = job.has_tables() or job.learner == "linear-tree"
    if bins_to_predict or (learning and job.method != "imported"):
        parts.append(("EDGE", 4, cells))
    if job.method in ("qbad", "anomaly") or job.false_alarms:
        from smidgen_shared.alarm import alarm_layout

        parts += alarm_layout(job, learning)
    if job.window:
        parts.append(("WIND", 1, job.channels))
    return parts


def read_job(file: "BinaryIO", places: "Places") -> Job:
    size = places.get("SPEC", (0, 0))[1]
    if not 0 < size < 32768:
        raise ValueError("damaged model: no settings")
    job = unpack(_read(file, places["SPEC"], new_buffer(4, size // 4), 4))
    check_limits(job)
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
        from smidgen_shared.trees import check_trees

        return check_trees(items, count, job.features, job.classes, job.learner == "linear-tree")
    if tag == "EDGE":
        return all(items[at - 1] <= items[at] for at in range(count) if at % job.bins)
    return True
