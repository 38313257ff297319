"""What can be on stage: training, the past, a person playing, a champion."""
