"""scikit-learn estimators that train, in NumPy, the very model that a board would."""

from .classifiers import CostingClassifier, QueryClassifier
from .detector import AnomalyDetector
from .savings import savings_score, savings_scorer

__all__ = [
    "AnomalyDetector",
    "CostingClassifier",
    "QueryClassifier",
    "savings_score",
    "savings_scorer",
]
