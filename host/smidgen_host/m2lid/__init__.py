"""M2LID (Yang, He and Pan, SDM 2015): a rare class, learned across tasks and views."""

from smidgen_host.m2lid.bound import false_negative_bound
from smidgen_host.m2lid.estimator import M2LID

__all__ = ["M2LID", "false_negative_bound"]
