"""Which sections a model holds."""

from smidgen_shared.job import Job
from smidgen_shared.rates import TOP_SCORES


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
    if bins_to_predict or (learning and job.method != "imported" and job.learner != "nearest"):
        parts.append(("EDGE", 4, cells))
    if job.false_alarms:
        parts.append(("FENC", 4, job.features * 4))
        parts.append(("CALI", 2, TOP_SCORES + 2))
    if learning and job.method == "qbad":
        parts.append(("MARG", 1, cells))
    if learning and job.method.startswith("csq"):
        parts.append(("UNIT", 4, 1))
    return parts
