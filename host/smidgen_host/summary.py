"""What is in a model, and where its RAM goes."""

from collections import Counter

from smidgen_host.model_file import SavedModel
from smidgen_shared.job import Job
from smidgen_shared.layout import layout
from smidgen_shared.plan import OVERHEAD, buffers, ram_used, row_bytes
from smidgen_shared.rates import RATE_UNIT

_USES = {
    "TREE": "members",
    "TABL": "members",
    "NEAR": "members",
    "EDGE": "bin edges",
    "sample": "sampled rows",
    "outcomes": "sampled rows",
    "priorities": "reservoir",
    "numbers": "reservoir",
    "entries": "reservoir",
}


def ram_by_use(job: Job) -> dict[str, int]:
    """Bytes for training, largest first. Nothing for a model that cannot be trained further."""
    if job.method == "imported":
        return {}
    uses = Counter({"scratch": row_bytes(job)})
    for name, item_bytes, count in buffers(job):
        other = "scales and thresholds" if name.isupper() else "scratch"
        uses[_USES.get(name, other)] += item_bytes * count
    uses["Python objects"] = ram_used(job) - uses.total()
    return dict(uses.most_common())


def ram_to_predict(model: SavedModel) -> int:
    stored = sum(model.sections[tag].nbytes for tag, _, _ in layout(model.job, False))
    return OVERHEAD + row_bytes(model.job) + stored


def facts(model: SavedModel) -> dict[str, str | float]:
    job = model.job
    found: dict[str, str | float] = {
        "method": job.method,
        "learner": job.learner,
        "members": job.members(),
        "features": job.features,
        "classes": job.classes,
        "input": {"f": "float32", "h": "int16"}[job.input],
        "model_bytes": len(model.to_bytes()),
        "ram_to_predict": ram_to_predict(model),
    }
    if job.window:
        found |= {"channels": job.channels, "window": job.window, "step": job.step}
    if model.alarm:
        found |= {"false_alarms": job.false_alarms / RATE_UNIT, "threshold": model.alarm.threshold}
        found["calibration_rows"] = int(model.sections["CALI"][0])
    if job.method != "imported":
        found |= {"ram_to_train": ram_used(job), "ram_budget": job.ram, "seed": job.seed}
        found |= {"rows_per_member": job.sample, "bins": job.bins, "vote": job.vote}
        if "TREE" in model.sections:
            found["most_leaves"] = job.leaves
    return found
