"""The designs of a game's cards as JSON, and the pictures that are on them.

A browser fetches all of a game's card pictures as it opens a table, in the same batches and the
same order whoever it is. So no log or cache on the server can tell which cards a player has seen.
"""

import base64
import dataclasses
import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.cards import Card
from kibitz.engine.loader.pictures import Picture, pictures_of, read_picture, readable_pictures
from kibitz.engine.model.card_styles import CardStyle
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.view.card_design import back_in_style, card_pictures, design_of, size_of
from kibitz.engine.view.card_face import entries_of, words_in
from kibitz.engine.view.card_text import runs_of
from kibitz.engine.view.design_elements import Run
from kibitz.util.errors import KibitzError

_BATCH = 24  # pictures
# The longest side of a reduced copy, for a game with up to so many pictures. Phones hold them all.
_SIDES = {150: 800, 600: 480, limits.PICTURES: 280}
_SIDE_IN_A_REPORT, MAP_SIDE = 280, 2048


def table_designs_json(spec: GameSpec, folder: Path, url: str) -> dict[str, Any]:
    """This goes with `box_json`. Each batch of pictures is under `url`, by its number."""
    batches = []
    for number, names in enumerate(_batches(spec)):
        found = readable_pictures(folder, names)
        # A browser keeps a batch for ever, so its address changes with anything that is in it.
        edition = repr([_side(spec), *((name, one.digest) for name, one in found.items())])
        batches.append(f"{url}/{number}?edition={hashlib.sha256(edition.encode()).hexdigest()}")
    return _designs_json(spec) | {"picture_batches": batches}


def report_designs_json(spec: GameSpec, folder: Path) -> dict[str, Any]:
    """This goes with `box_json`, in a page that must hold all of its pictures."""
    maps = {}
    for name, picture in pictures_of(spec, folder).items():
        with suppress(KibitzError):
            url = _data_url(picture, MAP_SIDE)
            maps[name] = {"url": url, "width": picture.width, "height": picture.height}
    names = (name for batch in _batches(spec) for name in batch)
    cards = _data_urls(folder, names, _SIDE_IN_A_REPORT)
    return _designs_json(spec) | {"pictures": maps, "card_pictures": cards}


def picture_batch(spec: GameSpec, folder: Path, number: int) -> dict[str, str] | None:
    """A reduced copy of each picture that can be shown, as a data URL."""
    batches = _batches(spec)
    return _data_urls(folder, batches[number], _side(spec)) if 0 <= number < len(batches) else None


def compact_json(spec: GameSpec, card: Card) -> dict[str, Any]:
    """What a card that is too small for its design shows, beside the plain words of its face."""
    style = spec.card_styles.of(card)
    entries = entries_of(card, style)
    data: dict[str, Any] = {"art": "".join(words_in("art", entries)[:1])}
    for cost in (entry for entry in entries if entry.role == "cost"):
        trait = str(cost.in_plain_words(style))
        data["cost"] = {"trait": trait, "runs": _json(runs_of(cost.word, style.icons))}
    runs = runs_of("\n".join(words_in("text", entries)), style.icons)
    if any(run != Run(run.text) for run in runs):
        data["runs"] = _json(runs)
    return data


@once_per_game
def _designs_json(spec: GameSpec) -> dict[str, Any]:
    def back(style: CardStyle) -> Any:
        return _json(back_in_style(spec, style, style.size))

    styles, cards = spec.card_styles, dict.fromkeys(spec.cards)
    piles = {
        label: back(style)
        for name, style in styles.by_pile.items()
        for label in (name.replace("_", " "), spec.fields[name].label)
    }
    return {
        "designs": {card.name: _json(design_of(spec, card, size_of(spec, card))) for card in cards},
        "back": back(styles.elsewhere),
        "pile_backs": {label.lower(): design for label, design in piles.items()},
    }


def _json(value: Any) -> Any:
    """Whatever is empty, false or zero is left out, and so is all that only paper needs."""
    if isinstance(value, float):
        return round(value, 2)
    if isinstance(value, tuple):
        return list(map(_json, value))
    if not dataclasses.is_dataclass(value):
        return value
    for_paper = ("bleeds", "decoration", "on_decoration")
    return {name: _json(one) for name, one in vars(value).items() if one and name not in for_paper}


def _batches(spec: GameSpec) -> list[list[str]]:
    names = list(card_pictures(spec))[: limits.PICTURES]
    return [names[start : start + _BATCH] for start in range(0, len(names), _BATCH)]


def _side(spec: GameSpec) -> int:
    count = min(len(card_pictures(spec)), limits.PICTURES)
    return next(side for most, side in _SIDES.items() if count <= most)


def _data_urls(folder: Path, names: Iterable[str], side: int) -> dict[str, str]:
    urls = {}
    for name in names:
        with suppress(KibitzError):  # A game plays on without it.
            urls[name] = _data_url(read_picture(folder, name), side)
    return urls


def _data_url(picture: Picture, side: int) -> str:
    return f"data:image/webp;base64,{base64.b64encode(picture.reduced(side)).decode()}"
