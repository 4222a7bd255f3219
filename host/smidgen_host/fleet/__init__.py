"""Learning across many boards: filling in labels, distilling them, and merging models."""
