"""The state of the service, read afresh for each scrape so that no gauge can stick."""
