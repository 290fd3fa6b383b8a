"""What to print, and on what. All lengths are in millimetres."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.card_layout import CARD_SIZES
from kibitz.engine.model.options import Options

Size = tuple[float, float]  # width and height
INCH = 25.4
DPI = 300
MARGIN = 6.0  # Home printers can't reach closer than this to the paper's edge.


class Format(StrEnum):
    PDF = "pdf"
    PNG = "png"
    TTS = "tts"


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size(self) -> Size:
        return (210.0, 297.0) if self is Paper.A4 else (215.9, 279.4)


class CardSize(StrEnum):
    POKER = "poker"
    BRIDGE = "bridge"
    MINI = "mini"
    TAROT = "tarot"
    SQUARE = "square"

    @property
    def size(self) -> Size:
        return CARD_SIZES[self]


class Backs(StrEnum):
    """Whether cards have backs, and on which edge the printer turns the paper over."""

    NONE = "none"
    LONG_EDGE = "long-edge"
    SHORT_EDGE = "short-edge"


@dataclass(frozen=True)
class PrintSettings:
    paper: Paper = Paper.A4
    low_ink: bool = False
    card_size: CardSize | None = None  # By default, each card has the size that its designer gave.
    bleed: bool = False
    backs: Backs = Backs.NONE


@dataclass(frozen=True)
class PrintJob:
    game: LoadedGame
    players: int
    options: Options
    folder: Path  # the game's own, which has its pictures and fonts
    settings: PrintSettings
