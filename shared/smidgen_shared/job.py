"""A job: every setting that decides a model's bytes."""


class Job:
    """Settings, all of them integers, names or tuples of integers. `plan.plan` fills one in."""

    method: str
    learner: str
    input: str  # typecode of the rows that the board is given
    vote: str
    background: str  # where Q-bad's synthetic rows come from
    features: int
    classes: int
    ram: int
    rounds: int
    seed: int
    bins: int  # per feature, counting those for missing and out-of-range values
    sample: int  # rows that a member learns from at most: the paper's m
    leaves: int
    depth: int
    tries: int  # features tried at each split
    leaf_rows: int  # fewest rows in a leaf
    z: int  # float32 bits of the paper's fixed Z, or 0 to find Z in each pass
    warmup: int  # rows that set the edges when learning live
    rows_per_round: int
    drift: int  # 1 to go on learning once the ensemble is full
    patience: int  # rows of alarms after which a drifting detector takes them as normal
    calibration: int  # live rows that set a detector's threshold
    false_alarms: int  # per 100,000, or 0 for a classifier
    window: int  # samples per window, or 0 when rows are features already
    step: int
    channels: int
    trained: int  # members fitted so far, counting those since replaced
    categorical: "tuple[int, ...]"  # positions of the features that are category codes
    matrix: "tuple[int, ...]"  # float32 bits of the cost of [true class][answer], or empty

    def leaf_votes(self) -> int:
        """Words in a leaf: one for each class that it votes for, or five for each linear model."""
        if self.learner == "linear-tree":
            return 5 * self.classes
        alone = self.vote == "sign" or not (self.matrix or self.method.startswith("csq"))
        return 1 if alone else min(self.classes - 1, 2)

    def packed(self) -> int:
        """1 if two features' bins share a byte."""
        return int(self.bins <= 16)

    def members(self) -> int:
        return min(self.trained, self.rounds)

    def has_tables(self) -> bool:
        return self.learner.endswith("bayes") or self.learner == "svm"

    def layers(self) -> int:
        """Tables that a model keeps: under the confidence vote its members add into one."""
        return self.rounds if self.vote == "sign" else 1
