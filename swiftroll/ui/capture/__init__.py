"""Screenshots and GIFs."""
