"""An open run, and the files that a person edits while it trains."""
