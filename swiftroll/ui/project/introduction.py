"""What a newcomer is told about a game, and about the window's words."""

from swiftroll.engine.playing.setup import GameSetup
from swiftroll.ui.activities.views import GuideView

ANY_GAME = "Many players try this game at once. The Brain shows one of them."
WORDS = (
    "A course is one random layout of the game. Unseen is the best score on courses that nobody "
    "trains on, and the ceiling is the best possible."
)


def introduction(setup: GameSetup) -> GuideView:
    invitation = (
        "L opens the lessons, E shows how they learn, M lets you play, and ? lists the keys."
    )
    return GuideView(setup.title, invitation, f"{setup.traits.about or ANY_GAME} {WORDS}")
