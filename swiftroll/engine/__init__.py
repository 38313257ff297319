"""Games, policies and trainers meet here. The engine knows none of them by name."""
