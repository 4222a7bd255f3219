"""The module and class of each method and learner. Both sides use the same names."""

METHOD_CLASSES = {
    "costing": ("costing", "Costing"),
    "bagging": ("costing", "Bagging"),
}
LEARNER_CLASSES = {
    "tree": ("tree", "Tree"),
    "stump": ("tree", "Tree"),
    "bayes": ("bayes", "Bayes"),
}
