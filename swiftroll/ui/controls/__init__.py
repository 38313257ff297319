"""What the keyboard and mouse mean."""
