"""What keys and clicks meant in each release, so that its journals play as they were recorded."""

LATEST = 2
