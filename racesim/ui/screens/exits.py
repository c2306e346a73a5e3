"""The ways out of a race's screen, in the order of its pause menu."""

from enum import Enum
from typing import NamedTuple

LOST = "This race is lost"
WAITING_RACE_LOST = "The race that waits is lost"
LOST_UNLESS_DECIDED = "It counts if a player has finished or retired. If not, it starts afresh"


class Offer(NamedTuple):
    label: str
    hint: str = ""
    key: str = ""
    loss: str = ""
    """What to warn of, if a person is racing."""


class Exit(Enum):
    RESUME = Offer("Resume")
    GO_ON = Offer("Go on", "To the standings")
    END_LESSON = Offer("End the lesson", "On to the racing")
    RESTART = Offer("Restart", "From the grid, and reload bot files", "R", LOST)
    NEW_TRACK = Offer("New track", "The same field on another track, in any style", "N", LOST)
    JOIN = Offer("Race it yourself", "Start again, with you on the grid", "J")
    EDITOR = Offer("Back to the editor", key="F2", loss=LOST)
    EDIT = Offer("Edit this track", "The race waits for you", "F2")
    LEAVE_SEASON = Offer("Back to the standings", LOST_UNLESS_DECIDED, loss=LOST_UNLESS_DECIDED)
    TRAINING = Offer("Back to the training", "It has gone on in the meantime", loss=LOST)
    REPLAY = Offer("Play it back", "Watch the race so far", "B")
    MENU = Offer("Main menu", "The race waits until you start another", "M")
    GHOSTS = Offer("Race the ghost", loss=LOST)
    PHOTO_FINISH = Offer("Photo finish")
    QUIT = Offer("Quit", "Close the window", loss="Unless a player has finished, this race is lost")
