"""Finds where the rules give away a card, by comparing each step with its counterfactuals."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.secrecy.counterfactuals import Counterfactual, Counterfactuals
from kibitz.check.secrecy.disclosures import DisclosureSource, disclosures, mentions
from kibitz.check.secrecy.legality import legality, legality_leak
from kibitz.check.secrecy.question_leaks import telling_question
from kibitz.check.secrecy.sampling import StepSampler
from kibitz.check.tracing import Step
from kibitz.engine.components.card_events import BOX, Picked
from kibitz.engine.components.cards import Card, attributes_of
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.loader.registry import LoadedGame

_TO_DETECT, _TO_EXPLAIN = 3, 16  # the numbers of counterfactuals that are tried for each purpose
_LOOK_BACK = 8  # the most steps that are played again, to change what a coroutine has saved
_FEW_CARDS = 4  # An attribute that only about this many cards share is as good as a name.
_BY_COROUTINES = "options", "saved"
_ADVICE = (
    "If that is meant, show it first, with show() or face_up=True, so that the table and the "
    "bots know too. If not, leave it out, or tell() it only to a seat that has seen it."
)


class CardLeakDetector:
    """Raises a fault if a card is named. Whatever else depends on unseen cards is only noted."""

    def __init__(self, loaded: LoadedGame) -> None:
        self._loaded, self._spec = loaded, loaded.spec
        self._sampler = StepSampler(8, bits=1)
        self._tile_sampler = StepSampler(8, bits=3)
        fields = self._spec.fields.values()
        self._has_tiles = any(field.has_cards and field.on_types for field in fields)
        self._fills: dict[object, object] = {}
        self._trackers: dict[int | None, CardTracker] = {}
        self.hints: dict[SourceLine, None] = {}  # lines that tell something of unseen cards
        self.notes: dict[SourceLine, str] = {}  # those of which there is more to say
        self._recent: deque[Step] = deque(maxlen=_LOOK_BACK)

    def inspect(self, step: Step) -> None:
        """Call this with each step of a game, in order."""
        if step.before.decision is None:
            self._trackers.clear()
            self._check_fills(step)
        if self._recent and self._recent[-1].after is not step.before:
            self._recent.clear()
        self._recent.append(step)
        after, verbs = step.after, {move.type for _, move in step.moves}
        ordinal = self._sampler.pick((*verbs, *dict.fromkeys(after.said_at), after.asked_at))
        # On a board, a tile may matter to the legal moves only when a piece is beside it.
        if ordinal or (self._has_tiles and self._tile_sampler.pick(frozenset(verbs))):
            for seat in step.before.to_act[:1]:
                self._check_legality(step, seat)
        if not ordinal:
            return
        if not after.result:  # Once the game is over, anything may be told.
            told = (line.to for line in after.story)
            anyone = ordinal % after.game.players
            for viewer in dict.fromkeys([None, *after.to_act[:1], *told, anyone]):
                for maker in (self.counterfactuals(step, viewer), *self._from_earlier(viewer)):
                    for generate in maker.generators:
                        self._compare(step, viewer, generate)
            if note := telling_question(step, lambda viewer: self.counterfactuals(step, viewer)):
                self.notes[after.asked_at] = note

    def counterfactuals(self, step: Step, viewer: int | None) -> Counterfactuals:
        if viewer not in self._trackers:
            zones = len(step.before.zones)
            self._trackers[viewer] = CardTracker(self._spec.cards, zones, viewer)
        self._trackers[viewer].catch_up(step.before.zones.events)
        return Counterfactuals([step], viewer, self._trackers[viewer])

    def _from_earlier(self, viewer: int | None) -> Iterator[Counterfactuals]:
        """If coroutines hold secrets from the viewer, go back to before they came by them."""
        steps, first = list(self._recent), len(self._recent) - 1
        while first and steps[first].before.stack.unknown_to(viewer):
            first -= 1
        if steps[first + 1 :]:
            yield Counterfactuals(steps[first:], viewer, steps[first].before.tracker(viewer))

    def _compare(
        self, step: Step, viewer: int | None, generate: Callable[[], Counterfactual | None]
    ) -> None:
        real = disclosures(step.after, viewer)
        worlds = list(filter(None, (generate() for _ in range(_TO_DETECT))))
        if all(disclosures(world.state, viewer) == real for world in worlds):
            return
        worlds += filter(None, (generate() for _ in range(_TO_EXPLAIN)))
        others = [disclosures(world.state, viewer) for world in worlds]
        for source, text in real.items():
            if all(other.get(source) == text for other in others):
                continue
            pairs = zip(worlds, others, strict=True)
            told = [(world, other[source]) for world, other in pairs if source in other]
            if card := self._named_card(source, text, told):
                raise self._leak(step, viewer, source, card)
            if source.channel not in _BY_COROUTINES:
                self.hints[source.line(self._loaded)] = None
            elif any(
                other.get(source, text) != text and _spoken(other) == _spoken(real)
                for other in others
            ):
                self._told_only_by(source, step)

    def _told_only_by(self, source: DisclosureSource, step: Step) -> None:
        line = source.line(self._loaded)
        text = f"{line}: {source} depends on cards that the player who is asked can't see"
        if source.channel == "options":
            advice = "Offer the same in any case, and settle it afterwards; or show() them first."
            raise Fault(FaultKind.LEAK, f"{text}, so it gives them away. {advice}", step.record())
        self.notes[line] = f"{text}, so bots know too much. Work it out after the `await`."

    def _named_card(
        self, source: DisclosureSource, text: str, told: Sequence[tuple[Counterfactual, str]]
    ) -> Card | None:
        """Return the real card in an unseen slot, if the text always names the card put there."""
        if source.channel == "ask":
            return None
        texts = [text, *(words for _, words in told)]
        for slot in zip(*(world.changes for world, _ in told), strict=False):
            cards: list[Card] = [slot[0][0], *(card for _, card in slot)]
            for name in self._identifying_attributes(cards[0], only_name=source.channel == "tell"):
                values = [getattr(card, name, None) for card in cards]
                # Small numbers turn up in words by chance, so they need more proof.
                enough = 3 if str(values[0]).lstrip("-").isdigit() else 2
                if len(set(map(str, values))) >= enough and all(map(mentions, texts, values)):
                    return cards[0]
        return None

    def _identifying_attributes(self, card: Card, *, only_name: bool) -> Iterator[str]:
        yield "name"
        faces = set(self._spec.cards)
        for name in () if only_name else attributes_of(card):
            if _FEW_CARDS * len({str(getattr(face, name, None)) for face in faces}) >= len(faces):
                yield name

    def _leak(self, step: Step, viewer: int | None, source: DisclosureSource, card: Card) -> Fault:
        who = "everyone, and not all have" if viewer is None else f"{SEATS[viewer]}, who has not"
        text = f"{source.line(self._loaded)}: {source} gives away the {card} to {who} seen it."
        return Fault(FaultKind.LEAK, self._spec.with_game_names(f"{text} {_ADVICE}"), step.record())

    def _check_legality(self, step: Step, seat: Seat) -> None:
        redealt, real = self.counterfactuals(step, seat), legality(step.before, seat)
        for _ in range(_TO_DETECT):
            imagined = legality(redealt.redeal().state, seat)
            for line in (line for line in real if real[line] != imagined[line]):
                secret = "cards that they can't see"
                raise legality_leak(step, seat, line, secret, "show() the cards first")

    def _check_fills(self, step: Step) -> None:
        """Cards leave the box in the open, so who gets which must not be left to chance."""
        game = step.after.game
        filled = [
            (event.target.number, sorted(event.cards))
            for event in step.after.zones.events
            if isinstance(event, Picked) and event.source.number == BOX and not event.target.public
        ]
        key = game.players, *vars(game.options).values()
        if self._fills.setdefault(key, filled) != filled:
            cls = self._spec.cls
            dealing = cls.setup if self._spec.defines("setup") else cls.start
            text = (
                f"{SourceLine.of(dealing)}: everyone sees which cards fill() "
                "takes from the box, so cards that are picked by chance here are no secret. "
                "Fill a hidden pile with them all, shuffle() it, and deal() from that."
            )
            raise Fault(FaultKind.LEAK, text, step.record())


def _spoken(told: dict[DisclosureSource, str]) -> dict[DisclosureSource, str]:
    return {source: text for source, text in told.items() if source.channel not in _BY_COROUTINES}
