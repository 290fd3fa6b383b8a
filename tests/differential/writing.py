"""Writing a random, well-typed program from the grammar."""

import itertools
import random
import re
import textwrap
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from differential import grammar

_HOLE = re.compile(r"«([^»]+)»|\$(\w+)")
_LETTER = re.compile(r"\b[TUK]\b")
_CHANGES = re.compile(
    r"hurt|power \+|marks( =|\.)|self\.(rows|units|seen|tally)|"
    r"self\.(tick|note|roll|shuf|say|tell|pass_|\S+ \+?= |dice,)|\.(move|deal|shuffle)|unseen"
)
# Kibitz or Python refuses an `await` in these.
_NO_WAITING = re.compile(r"lambda|\([^\[{]* for |unseen|<= «int» <|case .* if ")
_KEYED = ("set", "dict", "counter", "groups")


class Program(NamedTuple):
    """Functions for a game's file, and methods for its class. One is the move `run_<number>`."""

    number: int
    functions: str
    methods: str


class _Callable(NamedTuple):
    spelling: str
    parameters: list | None  # each name and type; None for a property
    optional: int  # how many have defaults
    gives: str
    waits: bool = False
    given: tuple = ()  # the arguments that come before those


@dataclass
class _Scope:
    in_game: bool
    variables: dict = field(default_factory=dict)  # the type of each
    own: set = field(default_factory=set)  # those that may be assigned here
    callables: list = field(default_factory=list)
    gives: str | None = None
    yields: str | None = None
    in_loop: bool = False
    in_checks: bool = False  # so that changing the game would be an error
    may_bind: bool = True  # whether Python allows `:=`
    may_wait: bool = False

    def inner(self, **changes):
        copies = {name: getattr(self, name).copy() for name in ("variables", "own", "callables")}
        return replace(self, **copies | changes)


class _Unfit(Exception):
    """A rule needs something that is not in scope."""


def _rules(text):
    for line in text.strip().splitlines():
        kind, _, rules = line.partition(": ")
        yield from ((kind, rule) for rule in rules.split(" ;; "))


_LEAVES, _EXPRESSIONS = list(_rules(grammar.LEAVES)), list(_rules(grammar.EXPRESSIONS))
_WAITS = list(_rules(grammar.WAITS))
_STATEMENTS = [
    rule for line in grammar.STATEMENTS.strip().splitlines() for rule in line.split(" ;; ")
]


# Each statement that changes something, with the hole for that thing.
_TARGETS = [
    (rule, *found.groups())
    for rule in _STATEMENTS
    if (found := re.match(r"(?:if |del )?(«([@=]?)([\w:]+)(?:#1)?»)", rule)) and "block" not in rule
]


def _letters(pattern, kind):
    """What a rule's letter must be for it to make this type, or None if it can't."""
    if pattern == kind or (pattern == "holder" and kind in ("hand", "pile")):
        return {}
    head, letter = pattern[:-1], pattern[-1]
    item = kind.removeprefix(head)
    fitting = {"T": grammar.ITEMS, "K": grammar.KEYS}.get(letter, ())
    return {letter: item} if kind.startswith(head) and item in fitting else None


def _indented(text, depth=1):
    return textwrap.indent(text, "    " * depth)


class _Writer:
    """Each program favours a few types and rules, so that they meet each other often."""

    def __init__(self, number, waits):
        self.waits = waits
        self.number, self.random = number, random.Random(number)
        pick = self.random
        self.names = (f"v{count}" for count in itertools.count())
        self.theme = pick.choice(list(grammar.THEMES))
        favoured, items, containers = grammar.THEMES[self.theme]
        self.items = [
            "int",
            *pick.choices(items, k=pick.choice([0, 1, 1, 2]) + (self.theme == "cards")),
        ]
        self.containers = pick.choices(containers, k=3)
        if waits:  # A generator can't be kept across an `await`.
            self.containers = ["list" if one == "iter" else one for one in self.containers]
        self.patience = pick.choice([0.03, 0.08, 0.2])  # how many expressions wait, where they may
        self.large = 0.3 if self.theme == "numbers" else 0.01
        self.recent = []  # the variables and fields that have been read, each with its type
        rules = [*(rule for _, rule in _LEAVES + _EXPRESSIONS + _WAITS), *_STATEMENTS]
        self.weights = {
            rule: pick.choice([1, 1, 1, 6]) * (8 if re.search(favoured, rule) else 1)
            for rule in rules
        }

    def program(self):
        pick, functions, methods, callables = self.random, [], [], []
        for index in range(pick.choice([0, 1, 1, 2])):
            name = f"helper_{self.number}_{index}"
            how = pick.choice(["function", "function", "method", "method", "other"])
            if how == "other":
                how = pick.choice(
                    ["staticmethod", "classmethod", "property"] * 3 + ["cached_property"]
                )
            if self.waits and pick.random() < 0.7:
                how = pick.choice(["function", "method", "move"])
                text, made = self.coroutine(name, how, callables)
            else:
                text, made = self.helper(name, how, callables)
            (functions if how == "function" else methods).append(text)
            callables.append(made)
        scope = _Scope(True, {"a": "int", "b": "int"}, {"a", "b"}, callables)
        scope.in_checks = pick.random() < 0.15
        scope.may_wait = self.waits and not scope.in_checks
        lines = ["a, b = self.dice[0], self.dice[1] - 3"]
        lines += [self.declaration(scope) for _ in range(pick.randint(2, 4))]
        if scope.in_checks:
            lines += [self.statement(scope, 2) for _ in range(pick.randint(0, 3))]
            lines.append(
                f"if {self.expression('bool', scope, 2)} and a < 5:\n    raise IllegalMove"
            )
            scope.in_checks, scope.may_wait = False, self.waits
        for _ in range(pick.randint(2, 4)):
            lines.append(self.statement(scope, 2))
            if self.waits and pick.random() < 0.3:
                lines.append(f"await self.may({pick.randrange(3)}, '?')")
            if pick.random() < 0.15:  # The name may now have another type.
                name = pick.choice(sorted(scope.own))
                lines += [self.noting(name, scope.variables[name]), self.declaration(scope, name)]
        lines += [self.noting(name, kind) for name, kind in scope.variables.items()]
        body = _indented("\n".join([*lines, "self.end('done', winners=[])"]))
        methods.append(f"@move\n{'async ' * self.waits}def run_{self.number}(self, seat):\n{body}")
        relays = []

        def relay(_):
            relays.append(f"helper_{self.number}_relay_{len(relays)}")
            return relays[-1]

        top, rest = (re.sub(r"\brelay\b", relay, "\n".join(part)) for part in (functions, methods))
        return Program(self.number, top, "\n".join([*map(grammar.RELAY.format, relays), rest]))

    # Types

    def item(self, scope, letter="T"):
        allowed = grammar.KEYS if letter == "K" else grammar.ITEMS
        return self.random.choice(
            [kind for kind in self.items if kind in allowed and self.exists(kind, scope)]
        )

    def exists(self, kind, scope):
        head, _, item = kind.partition(":")
        if head in _KEYED and item not in grammar.KEYS:
            return False
        return scope.in_game or not kind.endswith(("hand", "pile"))

    def any_type(self, scope):
        head = self.random.choice([None, *self.containers])
        if head == "dict":
            head = self.random.choice(["dict", "dict", "counter", "groups"])
        if head == "tuple":
            head = self.random.choice(["tuple", "values"])
        item = self.item(scope, "K" if head in _KEYED else "T")
        return f"{head}:{item}" if head else item

    def member(self, kind, scope):
        """One of a family of types, and more often one that a variable has."""
        head, _, item = kind.partition(":")
        family = grammar.FAMILIES.get(kind) or grammar.FAMILIES.get(f"{head}:T")
        if not family:
            return kind
        kinds = [one for one in family.replace("T", item).split() if self.exists(one, scope)]
        if not kinds:
            raise _Unfit
        weights = [6 if one in scope.variables.values() else 1 for one in kinds]
        return self.random.choices(kinds, weights)[0]

    # Expressions

    def places(self, kind, scope):
        found = [name for name, its in scope.variables.items() if its == kind]
        fields = grammar.FIELDS.get(kind) if scope.in_game else None
        return found * 2 + ([self.random.choice(fields)] if fields else [])

    def expression(self, kind, scope, depth):
        pick, kind = self.random, self.member(kind, scope)
        if self.theme == "slips" and pick.random() < 0.02:
            kind = self.any_type(scope)
        if not self.exists(kind, scope):
            raise _Unfit
        if kind == "int" and pick.random() < self.large:
            return self.expression("big", scope, 0)
        if kind == "seat" and not scope.in_game:
            raise _Unfit
        calls = [one for one in scope.callables if one.gives == kind]
        calls = [one for one in calls if scope.may_wait or not one.waits]
        if calls and depth >= 0 and pick.random() < 0.4:
            return self.call(pick.choice(calls), scope, depth)
        places = self.places(kind, scope)
        if places and pick.random() < (0.8 if depth <= 0 else 0.4 if ":" in kind else 0.2):
            self.recent.append((pick.choice(places), kind))
            return self.recent[-1][0]
        first = [_WAITS] * (scope.may_wait and depth >= 0 and pick.random() < 2 * self.patience)
        for rules in first + [_EXPRESSIONS + _LEAVES] * 4 * (depth > 0) + [_LEAVES, _EXPRESSIONS]:
            fitting = [(rule, _letters(pattern, kind)) for pattern, rule in rules]
            fitting = [pair for pair in fitting if pair[1] is not None]
            if fitting:
                # A type that has few rules of its own would seldom get them.
                own = max(1, 20 // (1 + sum(not letters for _, letters in fitting)))
                weights = [
                    self.weights[rule] * (1 if letters else own) for rule, letters in fitting
                ]
                try:
                    return self.filled(*pick.choices(fitting, weights)[0], scope, depth - 1)
                except _Unfit:
                    continue
        raise _Unfit

    def call(self, called, scope, depth):
        if called.parameters is None:
            return called.spelling
        pick = self.random
        given = called.parameters[: len(called.parameters) - pick.randint(0, called.optional)]
        plain = len(given) if pick.random() < 0.8 else pick.randint(0, len(given))
        named = pick.sample(given[plain:], len(given) - plain)
        texts = [self.expression(kind, scope, depth - 1) for _, kind in given[:plain]]
        texts += [f"{name}={self.expression(kind, scope, depth - 1)}" for name, kind in named]
        text = f"{called.spelling}({', '.join([*called.given, *texts])})"
        return f"(await {text})" if called.waits else text

    def filled(self, rule, letters, scope, depth, is_statement=False, chosen=()):
        binds = ":=" in rule and not is_statement
        if ("self." in rule and not scope.in_game) or (binds and not scope.may_bind):
            raise _Unfit
        if "await" in rule and not scope.may_wait:
            raise _Unfit
        if _NO_WAITING.search(rule):
            scope = scope.inner(may_wait=False)
        if scope.in_checks and _CHANGES.search(rule):
            raise _Unfit
        letters = {letter: self.item(scope, letter) for letter in "TUK"} | letters
        if re.search(r"lambda| for ", rule):
            scope = scope.inner(may_bind=False)
        wider, texts = scope.inner(), dict(chosen)

        def resolved(kind):
            return _LETTER.sub(lambda found: letters[found[0]], kind)

        for new in dict.fromkeys(re.findall(r"\$(\w+)", rule)):
            texts[f"${new}"] = name = next(self.names)
            wider.variables[name] = resolved(new)

        def fill(found):
            if found[0] in texts:
                return texts[found[0]]
            spec, _, number = found[1].partition("#")
            within = wider if spec.startswith("+") else scope
            text = self.hole(resolved(spec.lstrip("+")), within, 0 if number else depth)
            return texts.setdefault(found[0], text) if number else text

        lines = []
        for line in rule.split(" // ") if is_statement else [rule]:
            text = line.lstrip(">")
            lines.append(_indented(_HOLE.sub(fill, text.strip()), len(line) - len(text)))
        return "\n".join(lines)

    def hole(self, spec, scope, depth):
        if spec in ("block", "loop"):
            return self.block(scope.inner(in_loop=scope.in_loop or spec == "loop"), depth - 1)
        if spec[0] not in "@=":
            return self.expression(spec, scope, depth)
        places = self.places(spec[1:], scope)
        places = [
            name for name in places if name in scope.own or (spec[0] == "@" and not scope.in_checks)
        ]
        if not places:
            raise _Unfit
        self.recent.append((self.random.choice(places), spec[1:]))
        return self.recent[-1][0]

    # Statements

    def block(self, scope, depth):
        return "\n".join(self.statement(scope, depth) for _ in range(self.random.randint(1, 3)))

    def declaration(self, scope, name=None):
        made = [one.gives for one in scope.callables]
        made = [kind for kind in made if not (self.waits and kind.startswith("iter"))]
        kind = self.random.choice([*made, *(self.any_type(scope) for _ in range(2))])
        value = self.expression(kind, scope, self.random.randint(1, 3))
        name = name or next(self.names)
        scope.variables[name] = kind
        scope.own.add(name)
        return f"{name} = {value}"

    def statement(self, scope, depth):
        pick = self.random
        while True:
            try:
                return self.some_statement(scope, depth, pick.random())
            except _Unfit:
                continue

    def some_statement(self, scope, depth, roll):
        pick = self.random
        if roll < 0.03:
            return self.declaration(scope)
        if roll < 0.035 and depth > 0:
            text, made = self.function(next(self.names), scope.inner(own=set(), may_wait=False), [])
            scope.callables.append(made)
            return text
        if roll < (0.2 if scope.may_wait else 0.045) and scope.in_loop:
            return (
                f"if {self.expression('bool', scope, 1)}:\n    {pick.choice(['break', 'continue'])}"
            )
        if roll < 0.05 and scope.gives:
            test, value = self.expression("bool", scope, 1), self.expression(scope.gives, scope, 1)
            return f"if {test}:\n    return {value}"
        if roll < 0.15 and scope.yields:
            if pick.random() < 0.3:
                return f"yield from {self.expression(f'seq:{scope.yields}', scope, 1)}"
            return f"yield {self.expression(scope.yields, scope, 1)}"
        if roll < 0.1 and scope.in_game and not scope.in_checks:
            name = pick.choice([*scope.variables][-3:] or ["self.count"])
            return self.noting(name, scope.variables.get(name, "int"))
        if roll < 0.3 and self.recent and not scope.in_checks:
            return self.change(*pick.choice(self.recent[-4:]), scope)
        rules = [rule for rule in _STATEMENTS if depth > 0 or not re.search("block|loop", rule)]
        # A rule that needs only the game always fits, so it would crowd out the others.
        weights = [
            self.weights[rule] * (4 if "«@" in rule or "«=" in rule else 1) for rule in rules
        ]
        return self.filled(pick.choices(rules, weights)[0], {}, scope, max(depth, 1), True)

    def change(self, name, kind, scope):
        """Change what has just been read, perhaps by a loop or a generator that goes on."""
        fitting = [
            (rule, letters, {hole: name})
            for rule, hole, sign, pattern in _TARGETS
            if (letters := _letters(pattern, kind)) is not None
            if sign != "=" or name in scope.own
        ]
        if not fitting or not (name in scope.variables or (scope.in_game and "self." in name)):
            raise _Unfit
        rule, letters, chosen = self.random.choice(fitting)
        return self.filled(rule, letters, scope, 1, True, chosen)

    def noting(self, name, kind):
        """Statements that put a variable's value in the game, where the two runs are compared."""
        if kind in grammar.AS_NUMBER:
            return f"self.note({grammar.AS_NUMBER[kind].replace('?', name)})"
        (head, _, item), one = kind.partition(":"), next(self.names)
        lines = [self.noting(one, item or "card")]
        if head in ("dict", "counter", "groups"):
            lines.append(self.noting(f"{name}[{one}]", "list:int" if head == "groups" else "int"))
        return f"for {one} in {name}:\n" + _indented("\n".join(lines))

    # Functions

    def helper(self, name, how, callables):
        in_game = how in ("method", "property", "cached_property")
        reachable = [one for one in callables if in_game or not one.spelling.startswith("self.")]
        first = ["self"] if in_game else ["cls"] if how == "classmethod" else []
        scope = _Scope(in_game, callables=reachable)
        text, made = self.function(name, scope, first, takes="property" not in how)
        if in_game:
            text = text.replace(":\n", ":\n    seat = self.leader\n", 1)
        if self.random.random() < 0.25:
            cached = self.random.random() < (0.05 if in_game else 0.3)
            text = (
                f"@{self.random.choice(grammar.CACHES if cached else grammar.DECORATORS)}\n{text}"
            )
        if how not in ("function", "method"):
            text = f"@{how.replace('cached', 'functools.cached')}\n{text}"
        return text, made if how == "function" else made._replace(spelling=f"self.{name}")

    def coroutine(self, name, how, callables):
        pick, scope = self.random, _Scope(True, callables=list(callables), may_wait=True)
        if how == "move":
            return self.asked_move(name, scope)
        parameters = [(next(self.names), self.any_type(scope)) for _ in range(pick.randint(0, 2))]
        scope.variables, scope.own = dict(parameters), set(dict(parameters))
        scope.gives = self.any_type(scope)
        spelling, given = (name, ("self",)) if how == "function" else (f"self.{name}", ())
        made = _Callable(spelling, parameters, 0, scope.gives, True, given)
        lines = ["seat = self.leader", self.declaration(scope), self.statement(scope, 1)]
        if pick.random() < 0.3:
            again = next(self.names)
            inside = f"{again} = {self.call(made, scope, 1)}\n{self.noting(again, scope.gives)}"
            lines.append("if self.fuel > 0:\n" + _indented(f"self.fuel -= 1\n{inside}"))
        lines += [self.statement(scope, 1), f"return {self.expression(scope.gives, scope, 1)}"]
        head = f"async def {name}({', '.join(['self', *dict(parameters)])}):"
        return f"{head}\n" + _indented("\n".join(lines)), made

    def asked_move(self, name, scope):
        """A move whose second part has a range that depends on its first."""
        looking = _Scope(True, {"low": "int"}, in_checks=True, may_bind=False)
        numbers = self.expression("seq:int", looking, 2)
        scope.variables, scope.gives = {"low": "int", "high": "int"}, "int"
        lines = [self.statement(scope, 1), f"return {self.expression('int', scope, 1)}"]
        text = (
            f"def {name}_range(self, seat, low):\n    return [n % 5 for n in {numbers}]\n"
            f"@move(low=range(2), high={name}_range)\n"
            f"async def {name}(self, seat: Seat, low: int, high: int):\n"
        )
        given = str(self.random.randrange(3)), f"self.{name}", "self.nod"
        return text + _indented("\n".join(lines)), _Callable("self.ask", [], 0, "int", True, given)

    def function(self, name, scope, first, takes=True):
        pick = self.random
        parameters = [(next(self.names), self.any_type(scope)) for _ in range(pick.randint(1, 2))]
        parameters = parameters if takes else []
        spelt, optional = [one for one, _ in parameters], 0
        if parameters and pick.random() < 0.2 and not re.search("hand|pile", parameters[-1][1]):
            around = scope.inner(in_game=False, callables=[], may_bind=False)
            spelt[-1], optional = f"{spelt[-1]}={self.expression(parameters[-1][1], around, 0)}", 1
        scope.variables |= dict(parameters)
        scope.own |= dict(parameters).keys()
        scope.in_loop, scope.gives, scope.yields = False, None, None
        if pick.random() < 0.45:
            scope.yields = self.item(scope)
            rule = "for $U in «seq:U»: // > «+loop» // > if «+bool»: // >> yield «+T»"
            ending = [rule, rule, "yield «T» // «block» // yield «T»"]
            gives, letters = f"iter:{scope.yields}", {"T": scope.yields}
        else:
            gives = scope.gives = self.any_type(scope)
            ending, letters = [f"return «{gives}»"], {}
        lines = [self.statement(scope, 1) for _ in range(pick.randint(0, 2))]
        lines.append(self.filled(pick.choice(ending), letters, scope, 1, True))
        text = f"def {name}({', '.join(first + spelt)}):\n" + _indented("\n".join(lines))
        return text, _Callable(name, parameters if takes else None, optional, gives)


def written(number, *, waits=False):
    """The program with this number, which is the same on every run. It `waits` with `await`."""
    writer = _Writer(number, waits)
    while True:
        try:
            return writer.program()
        except _Unfit:
            continue
