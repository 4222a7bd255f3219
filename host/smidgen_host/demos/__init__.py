"""One module per demo. Each runs on bundled or made-up data."""
