"""Text and numbers as people read them, in a terminal or on a page."""


def plain(text: object) -> str:
    """Users' text, with nothing in it that a terminal would obey or that reorders a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 1000 else f"{value:.4g}"
