"""From a sensor to an alert, with no computer attached."""
