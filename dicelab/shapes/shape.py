"""A shape with all its settings, found by a name such as `cube` or `prism:sides=5,length=1.58`."""

import difflib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dicelab.core.errors import DiceError, quoted
from dicelab.shapes.body import Body
from dicelab.shapes.geometry import Points
from dicelab.shapes.kinds import EDGE_PARAMETERS, ISOHEDRON, KINDS, MADE_TO_ORDER, ShapeKind, point_settings
from dicelab.shapes.parameters import Parameter, Setting, Settings, read_settings, spelled
from dicelab.shapes.solids import paired
from dicelab.shapes.solids.edges import softened
from dicelab.shapes.solids.isohedra import EXAMPLES, Form, form_of, title_of

# Softer edges than none, but by less than this, would be finer than a mesh file's precision.
_LEAST_SOFTENING = 0.01


@dataclass(frozen=True, eq=False)
class Shape:
    """A kind of shape with every parameter set. Its geometry is built on first use."""

    kind: ShapeKind
    settings: Settings

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.kind.parameters + EDGE_PARAMETERS

    @property
    def id(self) -> str:
        unsaid = {(p.name, p.default) for p in self.parameters if p.optional}
        shown = dict(setting for setting in self.settings.items() if setting not in unsaid)
        return f"{self.kind.name}:{spelled(shown)}" if shown else self.kind.name

    @cached_property
    def form(self) -> Form | None:
        """Return what an isohedron's group makes of its point, or None for any other kind."""
        if self.kind is not ISOHEDRON:
            return None
        return form_of(str(self.settings["group"]), float(self.settings["lat"]), float(self.settings["lon"]))

    @property
    def name(self) -> str:
        """Return the name of its kind, or of the solid that an isohedron is, such as `tetartoid`."""
        return self.form.name if self.form else self.kind.name

    @property
    def title(self) -> str:
        return title_of(self.form.name) if self.form else self.kind.title

    @property
    def topic(self) -> str:
        """Return the name of its background text. A Catalan solid's is not true of its whole class."""
        is_inexact = self.form and not self.form.is_classic and self.name in KINDS
        return self.kind.name if is_inexact else self.name

    @property
    def faces(self) -> int:
        """Return how many faces are numbered."""
        if self.form:
            return len(self.form.normals)
        if self.kind.is_paired:
            return paired.face_count(self.settings)
        count = self.kind.count
        return self.kind.faces + (int(self.settings[count.name]) if count else 0)

    @property
    def outcomes(self) -> int:
        return len(set(self.kind.values)) or self.faces

    @cached_property
    def sharp(self) -> "Shape":
        if self.kind.is_opened:
            return self.changed({"skin": ""})
        return self.changed({parameter.name: 0 for parameter in EDGE_PARAMETERS})

    @property
    def usual(self) -> "Shape":
        """Return the shape with the same counts and choices, but the usual proportions and sharp edges."""
        if self.form or self.kind.is_made_to_order:
            return self.sharp
        plain = self.changed(
            {p.name: p.default for p in self.parameters if isinstance(p.default, float) or p.is_list}
        )
        examples = map(plain.changed, self.kind.examples)
        return next((example for example in examples if example.faces == self.faces), plain)

    @cached_property
    def body(self) -> Body:
        """Return the surface, with its edges as asked for."""
        rounding, chamfer = (float(self.settings[parameter.name]) for parameter in EDGE_PARAMETERS)
        if rounding or chamfer:
            return softened(self.sharp.body, max(rounding, chamfer, _LEAST_SOFTENING), chamfer=bool(chamfer))
        return self.kind.build(**{p.name: self.settings[p.name] for p in self.kind.parameters})

    @cached_property
    def side_centres(self) -> Points:
        """Return the point of each face's plane nearest the centre. Faces of one side share their mean."""
        skeleton, sides = self.sharp.body.skeleton, np.array(self.kind.values)
        feet = (skeleton.normals * skeleton.offsets[:, None])[: self.faces]
        return np.array([feet[sides == side].mean(axis=0) for side in sides]) if len(sides) else feet

    def refuse_if_opened(self, action: str) -> None:
        """Refuse what needs more of an opened mesh than its die keeps."""
        if self.kind.is_opened:
            raise DiceError(
                f"This die came from a mesh of your own, and keeps only its outside and its mass, so dicelab "
                f"cannot {action}. For that, start from a shape in the gallery."
            )

    def changed(self, changes: Settings | str) -> "Shape":
        text = changes if isinstance(changes, str) else spelled(changes)
        settings = self.settings | read_settings(text, self.parameters, self.kind.name)
        counts_and_choices = [p.name for p in self.parameters if p.is_count or p.choices]
        for listing in (p.name for p in self.parameters if p.is_list and not self.kind.is_made_to_order):
            is_recounted = any(settings[name] != self.settings[name] for name in counts_and_choices)
            if is_recounted and settings[listing] == self.settings[listing]:
                settings[listing] = ""
            if (sizes := str(settings[listing])) and sizes.count("/") + 1 != Shape(self.kind, settings).faces:
                raise DiceError(f"The {listing} must list one size for each face, with slashes between.")
        if any(settings[parameter.name] for parameter in EDGE_PARAMETERS):
            self.refuse_if_opened("change its edges")
        if all(settings[parameter.name] for parameter in EDGE_PARAMETERS):
            raise DiceError("Edges are either rounded or chamfered. Give round or chamfer, not both.")
        found = _shared(self.kind, tuple(settings.items()))
        # A point that makes no die is refused now, and not on first use.
        _ = found.form, found.faces
        return found


@lru_cache(maxsize=128)
def _shared(kind: ShapeKind, settings: tuple[tuple[str, Setting], ...]) -> Shape:
    return Shape(kind, dict(settings))


def _find_kind(key: str, name: str) -> ShapeKind:
    if kind := KINDS.get(key) or MADE_TO_ORDER.get(key):
        return kind
    close = difflib.get_close_matches(key[:60], [*KINDS, *EXAMPLES], n=1)
    hint = f"Did you mean {close[0]}?" if close else "Try d20, or a name from the list of shapes."
    if several := re.fullmatch(r"(\d+)(d\d+)", key):
        hint = f"Name one die, {several[2]}, and set the number of dice to {several[1]}."
    raise DiceError(f"There is no shape called {quoted(name)}. {hint}")


@lru_cache(maxsize=256)
def shape(spec: str) -> Shape:
    name, _, settings = spec.partition(":")
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    if key in EXAMPLES:
        return shape(f"{ISOHEDRON.name}:{point_settings(*EXAMPLES[key])}").changed(settings)
    kind = _find_kind(key, name)
    defaults = Shape(kind, {p.name: p.default for p in kind.parameters + EDGE_PARAMETERS})
    return defaults.changed(settings).usual.changed(settings)
