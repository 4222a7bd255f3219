"""The buffers that only some methods and learners need.

They are apart from the plan because even their names would stay on every job's heap.
"""

from smidgen_shared.job import Job
from smidgen_shared.rates import TOP_SCORES


def scratch(job: Job) -> "list[tuple[str, int, int]]":
    """As `plan.buffers`."""
    parts = []
    queries = job.method.startswith("csq")
    if job.false_alarms and job.drift:
        parts.append(("scores", 2, TOP_SCORES + 2))
    if job.method == "qbad" or queries:
        parts += [("tails", 4, job.rounds + 1), ("counts", 4, job.classes)]
    if job.method == "qbad":
        parts.append(("synthetic", 1, job.features))
    if queries:
        parts.append(("outcomes", 4, (job.sample + 1) * job.classes))
        parts.append(("estimates", 4, 6 * job.classes))
    if job.learner == "linear-tree":
        parts.append(("models", 4, job.leaves * job.leaf_votes()))
    if job.has_tables():
        parts.append(("member", 2, (job.features * job.bins + 1) * job.classes))
    if job.has_tables() and job.learner != "bayes":
        parts.append(("rivals", 4, (job.bins + 2) * job.classes))
    if job.learner == "svm":
        parts.append(("speeds", 4, job.features * job.classes))
    return parts
