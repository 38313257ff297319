"""Pictures of champions and runs. matplotlib is imported only once one is drawn."""
