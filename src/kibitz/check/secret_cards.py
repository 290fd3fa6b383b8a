"""Finding where the rules give away a card, by comparing what a viewer is told in twin steps."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from kibitz.check.counterfactuals import Counterfactual, Counterfactuals
from kibitz.check.disclosures import DisclosureSource, disclosures, mentions
from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.steps import Step, TracedState
from kibitz.engine.components.card_events import BOX, Picked
from kibitz.engine.components.cards import Card, attributes_of
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.loader.registry import LoadedGame

_PROBES = 8  # of each kind of step
_GLANCE, _STUDY = 3, 16  # twins to find a difference, and then to explain it
_TELLING = 4  # an attribute that about so few cards share is as good as a name
_SHOW_IT = (
    "If that is meant, show it first, with show() or face_up=True, so that the table and the "
    "bots know too. If not, leave it out, or tell() it only to a seat that has seen it."
)


class CardWatch:
    """Raises a fault if a card is named. Whatever else depends on unseen cards is only noted."""

    def __init__(self, listing: LoadedGame) -> None:
        self._listing, self._rules = listing, listing.spec
        self._probed: Counter[object] = Counter()
        self._fills: dict[object, object] = {}
        self._memories: dict[int | None, CardTracker] = {}
        self.hints: dict[SourceLine, None] = {}  # lines that tell something of unseen cards

    def study(self, step: Step) -> None:
        """Takes each step of a game in order."""
        if step.before.decision is None:
            self._memories.clear()
            self._check_fills(step)
        after = step.after
        kind = (
            *{move.verb for _, move in step.moves},
            *dict.fromkeys(after.said_at),
            after.asked_at,
        )
        self._probed[kind] += 1
        # Later positions differ from early ones, so a few of those are tried as well.
        if self._probed[kind] > _PROBES and self._probed[kind].bit_count() > 1:
            return
        for seat in step.before.to_act[:1]:
            self._check_legality(step, seat)
        if not after.result:  # once it is over, anything may be told
            told = (event.to for event in after.story)
            anyone = self._probed[kind] % after.game.players
            for viewer in dict.fromkeys([None, *after.to_act[:1], *told, anyone]):
                for make in self.twins(step, viewer).makers:
                    self._compare(step, viewer, make)

    def twins(self, step: Step, viewer: int | None) -> Counterfactuals:
        if viewer not in self._memories:
            places = len(step.before.zones)
            self._memories[viewer] = CardTracker(self._rules.cards, places, viewer)
        self._memories[viewer].catch_up(step.before.zones.events)
        return Counterfactuals(step, viewer, self._memories[viewer])

    def _compare(
        self, step: Step, viewer: int | None, make: Callable[[], Counterfactual | None]
    ) -> None:
        real = disclosures(step.after, viewer)
        twins = list(filter(None, (make() for _ in range(_GLANCE))))
        if all(disclosures(twin.position, viewer) == real for twin in twins):
            return
        twins += filter(None, (make() for _ in range(_STUDY)))
        others = [disclosures(twin.position, viewer) for twin in twins]
        for source, text in real.items():
            if all(other.get(source) == text for other in others):
                continue
            pairs = zip(twins, others, strict=True)
            told = [(twin, other[source]) for twin, other in pairs if source in other]
            if card := self._named(source, text, told):
                raise self._leak(step, viewer, source, card)
            self.hints[source.line(self._listing)] = None

    def _named(
        self, source: DisclosureSource, text: str, told: Sequence[tuple[Counterfactual, str]]
    ) -> Card | None:
        """The card in an unseen spot, if the words follow whatever is put in that spot."""
        if source.way == "ask":
            return None
        texts = [text, *(words for _, words in told)]
        for spot in zip(*(twin.changes for twin, _ in told), strict=False):
            cards: list[Card] = [spot[0][0], *(card for _, card in spot)]
            for name in self._features(cards[0], only_name=source.way == "tell"):
                values = [getattr(card, name, None) for card in cards]
                # Small numbers turn up in words by chance, so they need more proof.
                enough = 3 if str(values[0]).lstrip("-").isdigit() else 2
                if len(set(map(str, values))) >= enough and all(map(mentions, texts, values)):
                    return cards[0]
        return None

    def _features(self, card: Card, *, only_name: bool) -> Iterator[str]:
        yield "name"
        faces = set(self._rules.cards)
        for name in () if only_name else attributes_of(card):
            if _TELLING * len({str(getattr(face, name, None)) for face in faces}) >= len(faces):
                yield name

    def _leak(self, step: Step, viewer: int | None, source: DisclosureSource, card: Card) -> Fault:
        who = "everyone, and not all have" if viewer is None else f"{SEATS[viewer]}, who has not"
        text = f"{source.line(self._listing)}: {source} gives away the {card} to {who} seen it."
        return Fault(FaultKind.LEAK, self._rules.named(f"{text} {_SHOW_IT}"), step.record())

    def _check_legality(self, step: Step, seat: Seat) -> None:
        twins, real = self.twins(step, seat), _rulings(step.before, seat)
        for _ in range(_GLANCE):
            imagined = _rulings(twins.imagined().position, seat)
            for line in (line for line in real if real[line] != imagined[line]):
                text = (
                    f"{line}: whether {seat} may make this move, or why not, depends on cards that "
                    "they can't see, so trying it would give those away. Let the move be made, "
                    "and settle what comes of it afterwards; or show() the cards first."
                )
                shorter = Step(step.match, step.made, step.before, (), step.before)
                raise Fault(FaultKind.LEAK, self._rules.named(text), shorter.record())

    def _check_fills(self, step: Step) -> None:
        """Cards leave the box in the open, so who gets which must not be left to chance."""
        game = step.after.game
        filled = [
            (entry.target.number, sorted(entry.cards))
            for entry in step.after.zones.events
            if isinstance(entry, Picked) and entry.source.number == BOX and not entry.target.public
        ]
        key = game.players, *vars(game.options).values()
        if self._fills.setdefault(key, filled) != filled:
            dealing = (
                self._rules.cls.setup if self._rules.defines("setup") else self._rules.cls.start
            )
            text = (
                f"{SourceLine.of(dealing)}: everyone sees which cards fill() "
                "takes from the box, so cards that are picked by chance here are no secret. "
                "Fill a hidden pile with them all, shuffle() it, and deal() from that."
            )
            raise Fault(FaultKind.LEAK, text, step.record())


def _rulings(position: TracedState, seat: Seat) -> dict[SourceLine, Iterable[object]]:
    """For each kind of move, every candidate with the reason that it is refused, if it is."""
    assert position.decision is not None
    found: dict[SourceLine, Iterable[object]] = {}
    for verb in {clause for whole in position.decision.verbs for clause in whole.clauses}:
        line = SourceLine.of(verb.method)
        try:
            moves = itertools.product(*(part.values(position.game, seat) for part in verb.parts))
            found[line] = {(v, verb.check and verb.check(position.game, seat, *v)) for v in moves}
        except Exception:  # it rests on the unseen cards so far that it fails without them
            found[line] = ()
    return dict(sorted(found.items()))
