"""The measurements in docs/fleet.md."""
