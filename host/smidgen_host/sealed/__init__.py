"""Sealed mining: the terms, the parties and the relay. See docs/sealed.md."""
