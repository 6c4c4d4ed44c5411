"""Every kind of shape by name. A new shape is one entry in `KINDS`."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from dicelab.core import limits
from dicelab.core.errors import DiceError, LimitError, quoted
from dicelab.shapes import two_ended, uniform
from dicelab.shapes.polyhedron import Polyhedron


@dataclass(frozen=True)
class Parameter:
    """A whole number that a kind of shape takes, such as its number of faces."""

    name: str
    default: int
    least: int
    most: int
    even: bool = False

    def read(self, text: str, kind: str) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,30}", text):
            raise DiceError(f"A {kind}'s {self.name} must be a whole number, not {quoted(text)}.")
        value = int(text)
        if not self.least <= value <= self.most:
            raise LimitError(f"A {kind}'s {self.name} must be from {self.least} to {self.most}, not {value}.")
        if self.even and value % 2:
            raise DiceError(
                f"A {kind} has two equal halves, so its {self.name} must be even. "
                f"For {value} outcomes, ask for d{value}."
            )
        return value


@dataclass(frozen=True)
class Kind:
    """`outcomes` is the number of faces that count, or a function from the parameters to that."""

    name: str
    family: str
    outcomes: int | Callable[..., int]
    build: Callable[..., Polyhedron]
    parameters: tuple[Parameter, ...] = ()
    has_axis: bool = False

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()


@dataclass(frozen=True, eq=False)
class Shape:
    """A kind of shape with its parameters set. Its solid is built on first use."""

    kind: Kind
    settings: dict[str, int]

    @property
    def id(self) -> str:
        """The shape spelled out, as in `bipyramid:faces=16`."""
        spelled = ",".join(f"{name}={value}" for name, value in self.settings.items())
        return f"{self.kind.name}:{spelled}" if spelled else self.kind.name

    @property
    def outcomes(self) -> int:
        count = self.kind.outcomes
        return count if isinstance(count, int) else count(**self.settings)

    @cached_property
    def solid(self) -> Polyhedron:
        return self.kind.build(**self.settings)


def _platonic(name: str, faces: int, p: int, ringed: uniform.Rings) -> Kind:
    return Kind(name, "platonic", faces, partial(uniform.wythoff, p, ringed))


def _catalan(name: str, faces: int, p: int, ringed: uniform.Rings | None) -> Kind:
    """The dual of an Archimedean solid: the one with these rings, or without any the snub."""

    def build() -> Polyhedron:
        dual = (uniform.wythoff(p, ringed) if ringed else uniform.snub(p)).dual()
        return dual.scaled(1 / dual.radius)

    return Kind(name, "catalan", faces, build)


def _faces(default: int) -> Parameter:
    return Parameter("faces", default, 6, limits.MAX_FACES, even=True)


KINDS = {
    kind.name: kind
    for kind in (
        _platonic("tetrahedron", 4, 3, (1, 0, 0)),
        _platonic("cube", 6, 4, (1, 0, 0)),
        _platonic("octahedron", 8, 4, (0, 0, 1)),
        _platonic("dodecahedron", 12, 5, (1, 0, 0)),
        _platonic("icosahedron", 20, 5, (0, 0, 1)),
        _catalan("triakis-tetrahedron", 12, 3, (1, 1, 0)),
        _catalan("rhombic-dodecahedron", 12, 4, (0, 1, 0)),
        _catalan("triakis-octahedron", 24, 4, (1, 1, 0)),
        _catalan("tetrakis-hexahedron", 24, 4, (0, 1, 1)),
        _catalan("deltoidal-icositetrahedron", 24, 4, (1, 0, 1)),
        _catalan("pentagonal-icositetrahedron", 24, 4, None),
        _catalan("rhombic-triacontahedron", 30, 5, (0, 1, 0)),
        _catalan("disdyakis-dodecahedron", 48, 4, (1, 1, 1)),
        _catalan("triakis-icosahedron", 60, 5, (1, 1, 0)),
        _catalan("pentakis-dodecahedron", 60, 5, (0, 1, 1)),
        _catalan("deltoidal-hexecontahedron", 60, 5, (1, 0, 1)),
        _catalan("pentagonal-hexecontahedron", 60, 5, None),
        _catalan("disdyakis-triacontahedron", 120, 5, (1, 1, 1)),
        Kind(
            "trapezohedron",
            "trapezohedron",
            lambda faces: faces,
            two_ended.trapezohedron,
            (_faces(10),),
            has_axis=True,
        ),
        Kind(
            "bipyramid", "bipyramid", lambda faces: faces, two_ended.bipyramid, (_faces(16),), has_axis=True
        ),
    )
}


def _find_kind(name: str) -> Kind:
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    if key in KINDS:
        return KINDS[key]
    close = difflib.get_close_matches(key[:60], KINDS, n=1)
    hint = f"Did you mean {close[0]}?" if close else "Try d20, or a name from the list of shapes."
    if several := re.fullmatch(r"(\d+)(d\d+)", key):
        hint = f"Name one die, {several[2]}, and set the number of dice to {several[1]}."
    raise DiceError(f"There is no shape called {quoted(name)}. {hint}")


def _read_settings(kind: Kind, text: str) -> dict[str, int]:
    parameters = {parameter.name: parameter for parameter in kind.parameters}
    given: dict[str, int] = {}
    for setting in filter(str.strip, text.lower().split(",")):
        name, _, value = map(str.strip, setting.partition("="))
        if name not in parameters:
            takes = ", ".join(f"{p.name}={p.default}" for p in kind.parameters)
            hint = f"It takes {takes}." if takes else "It takes none."
            raise DiceError(f"A {kind.name} has no parameter {quoted(name)}. {hint}")
        if name in given:
            raise DiceError(f"The parameter {name} is given twice.")
        given[name] = parameters[name].read(value, kind.name)
    return {name: given.get(name, parameter.default) for name, parameter in parameters.items()}


def shape(spec: str) -> Shape:
    """The shape that a text such as `cube` or `trapezohedron:faces=10` names."""
    name, _, settings = spec.partition(":")
    kind = _find_kind(name)
    return _shared(kind, tuple(_read_settings(kind, settings).items()))


@lru_cache(maxsize=256)
def _shared(kind: Kind, settings: tuple[tuple[str, int], ...]) -> Shape:
    return Shape(kind, dict(settings))
