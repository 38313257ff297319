"""One command a file. Each imports what is heavy only once it runs."""
