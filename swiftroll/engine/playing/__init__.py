"""Playing a policy on some courses: a frame at a time, many frames at once, or elsewhere."""
