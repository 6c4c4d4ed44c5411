"""Every kind of shape. A new one is one entry in `KINDS`."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from functools import partial

from dicelab.core import limits
from dicelab.shapes.body import Body
from dicelab.shapes.parameters import Parameter
from dicelab.shapes.solids import opened, paired
from dicelab.shapes.solids.axial import barrel, bipyramid, coin, crystal, cuboid, disc, prism, trapezohedron
from dicelab.shapes.solids.isohedra import EXAMPLES, GROUP_NAMES, MOST_TURNS, POLYHEDRAL, isohedron, title_of
from dicelab.shapes.solids.sphere_cut import FEWEST_POINTS, MOST_POINTS, SPREADS, sphere_cut
from dicelab.shapes.solids.uniform import TWO_U_VALUES, Catalan, Rings, truncated_tetrahedron, two_u, wythoff

# The rings of the solids whose duals have one face at each p-fold, 2-fold or 3-fold axis.
_P_FOLD, _TWO_FOLD, _THREE_FOLD = (0, 0, 1), (0, 1, 0), (1, 0, 0)
# The least lengths and tips are those at which a long die still topples off its ends.
_LONG = Parameter(
    "length", "The length of the sides, if 1 is from the axis to an edge", 2.6, 2.2, 8, optional=True
)
_TIP = Parameter(
    "tip", "The height of each point, against the distance from the axis to a side", 1.3, 1, 3, optional=True
)
_FLATS = Parameter(
    "flats", "The size of each flat, against the usual", "", 0.7, 1.3, optional=True, is_list=True
)


class OwnLesson(Enum):
    """A lesson that only some kinds of shape have. `lessons.py` draws it."""

    TWIST = "The twist"
    STANDING_ON_AN_END = "Standing on an end"
    UNEQUAL_FACES = "How unequal the faces are"


@dataclass(frozen=True)
class ShapeKind:
    """A kind of shape says how it is built and all that sets it apart, so that no code tests its name."""

    name: str
    family: str
    """The family is only a heading in the catalogue, with a text in `catalogue.toml`."""
    build: Callable[..., Body]
    faces: int = 0
    """It has so many numbered faces, plus its `count`. For an isohedron's, see `Shape.form`."""
    parameters: tuple[Parameter, ...] = ()
    examples: tuple[str, ...] = ("",)
    """The gallery shows it with each of these settings."""
    _: KW_ONLY
    values: tuple[int, ...] = ()
    """Faces that have the same number here count as one side."""
    own_title: str = ""
    colour: str = "Blue"
    """It has this preset colour until the user chooses another."""
    lessons: tuple[OwnLesson, ...] = ()
    tunable: str = ""
    """Tuning changes the parameter of this name, to make the die fair."""
    is_always_fair: bool = True
    """The others are fair by symmetry only at special settings, if at all."""
    is_platonic_or_catalan: bool = False
    is_two_ended: bool = False
    """It has a ring of faces round each of two points."""
    is_twisted: bool = False
    """One of those rings is turned half a step against the other."""
    is_prism: bool = False
    """It has any number of like sides, and then two numbered ends."""
    is_thick_coin: bool = False
    """Its rim is a side too, on which it rolls for long."""
    is_ball: bool = False
    """Its faces are flats that are cut from a sphere."""
    is_paired: bool = False
    """Its settings list pairs of parallel faces."""
    is_measured: bool = False
    """The distances across those pairs were read from a real die."""
    is_opened: bool = False
    """It is the outside of the user's own mesh, and has that mesh's mass."""

    @property
    def is_made_to_order(self) -> bool:
        return self.is_paired or self.is_opened

    @property
    def title(self) -> str:
        return self.own_title or title_of(self.name)

    @property
    def count(self) -> Parameter | None:
        """Return the parameter that adds to the number of faces, if there is one."""
        return self.parameters[0] if self.parameters and self.parameters[0].is_count else None

    @property
    def tuned_parameter(self) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.name == self.tunable), None)

    @property
    def length(self) -> Parameter | None:
        """Return the distance between the two ends, if the die is tuned by that."""
        tuned = self.tuned_parameter
        return tuned if tuned and not tuned.is_list else None


def _platonic(name: str, faces: int, p: int, ringed: Rings, colour: str) -> ShapeKind:
    def build() -> Body:
        return Body.of(wythoff(p, ringed))

    return ShapeKind(name, "platonic", build, faces, colour=colour, is_platonic_or_catalan=True)


def _catalan(name: str, faces: int, p: int, ringed: Rings | None, *parents: Rings) -> ShapeKind:
    # Lower peaks would fold a rhombic solid's faces in two.
    can_flatten = bool(parents) and ringed != _TWO_FOLD
    rise = Parameter("rise", "How far the peaks have risen from the parent solid", 1.0, 0.3, 1, optional=True)
    build, parameters = Catalan(p, ringed, parents), (rise,) if can_flatten else ()
    return ShapeKind(name, "catalan", build, faces, parameters, colour="Teal", is_platonic_or_catalan=True)


def _two_ended(
    name: str, build: Callable[..., Body], *counts: int, colour: str, is_twisted: bool = False
) -> ShapeKind:
    faces = Parameter("faces", "The number of faces", counts[0], 6, limits.MAX_FACES, even=True)
    height = Parameter(
        "height", "The distance between the points, against the width", 1.0, 0.4, 3, optional=True
    )
    return ShapeKind(
        name,
        name,
        build,
        parameters=(faces, height),
        examples=tuple(f"faces={count}" for count in counts),
        colour=colour,
        lessons=(OwnLesson.TWIST,),
        is_two_ended=True,
        is_twisted=is_twisted,
    )


_long = partial(ShapeKind, family="long", colour="Green", lessons=(OwnLesson.STANDING_ON_AN_END,))
_tuned = partial(ShapeKind, family="tuned", colour="Slate", is_always_fair=False)
_paired = partial(
    ShapeKind,
    family="paired",
    build=paired.paired,
    parameters=paired.PARAMETERS,
    is_always_fair=False,
    is_paired=True,
)


def _sides(default: int, most: int = 120) -> Parameter:
    return Parameter("sides", "The number of long sides", default, 3, most)


def _axis_length(name: str, default: float) -> Parameter:
    return Parameter(name, f"The length along the {name} axis", default, 0.1, 8)


def point_settings(group: str, lat: float, lon: float) -> str:
    return f"group={group},lat={lat},lon={lon}"


ISOHEDRON = ShapeKind(
    "isohedron",
    "isohedron",
    isohedron,
    parameters=(
        Parameter(
            "group",
            "The symmetries that copy one plane into all the faces",
            "T",
            choices=GROUP_NAMES,
            choices_in_words=f"{', '.join(POLYHEDRAL)}, or Dn, Dnh or Dnd with n from 2 to {MOST_TURNS}",
        ),
        Parameter("lat", "The latitude that the plane faces, in degrees", 35.0, -90, 90),
        Parameter("lon", "The longitude that the plane faces, in degrees", 20.0, -360, 360),
    ),
    examples=tuple(point_settings(*example) for example in EXAMPLES.values()),
)

KINDS = {
    kind.name: kind
    for kind in (
        _platonic("tetrahedron", 4, 3, (1, 0, 0), "Green"),
        _platonic("cube", 6, 4, (1, 0, 0), "Red"),
        _platonic("octahedron", 8, 4, (0, 0, 1), "Teal"),
        _platonic("dodecahedron", 12, 5, (1, 0, 0), "Copper"),
        _platonic("icosahedron", 20, 5, (0, 0, 1), "Blue"),
        _catalan("triakis-tetrahedron", 12, 3, (1, 1, 0), _THREE_FOLD),
        _catalan("rhombic-dodecahedron", 12, 4, (0, 1, 0), _P_FOLD, _THREE_FOLD),
        _catalan("triakis-octahedron", 24, 4, (1, 1, 0), _THREE_FOLD),
        _catalan("tetrakis-hexahedron", 24, 4, (0, 1, 1), _P_FOLD),
        _catalan("deltoidal-icositetrahedron", 24, 4, (1, 0, 1), _THREE_FOLD, _P_FOLD),
        _catalan("pentagonal-icositetrahedron", 24, 4, None),
        _catalan("rhombic-triacontahedron", 30, 5, (0, 1, 0), _P_FOLD, _THREE_FOLD),
        _catalan("disdyakis-dodecahedron", 48, 4, (1, 1, 1), _THREE_FOLD, _TWO_FOLD),
        _catalan("triakis-icosahedron", 60, 5, (1, 1, 0), _THREE_FOLD),
        _catalan("pentakis-dodecahedron", 60, 5, (0, 1, 1), _P_FOLD),
        _catalan("deltoidal-hexecontahedron", 60, 5, (1, 0, 1), _THREE_FOLD, _P_FOLD),
        _catalan("pentagonal-hexecontahedron", 60, 5, None),
        _catalan("disdyakis-triacontahedron", 120, 5, (1, 1, 1), _THREE_FOLD, _TWO_FOLD),
        _two_ended("trapezohedron", trapezohedron, 10, 14, 18, 50, colour="Violet", is_twisted=True),
        _two_ended("bipyramid", bipyramid, 16, 32, 100, colour="Plum"),
        ISOHEDRON,
        _long("crystal", build=crystal, parameters=(_sides(4), _LONG, _TIP), examples=("sides=4", "sides=6")),
        _long("barrel", build=barrel, parameters=(_sides(3), _LONG), examples=("sides=3", "sides=5")),
        ShapeKind(
            "truncated-tetrahedron",
            "altered",
            truncated_tetrahedron,
            4,
            (Parameter("cut", "The share of each edge that a tip loses", 0.3, 0.15, 0.4, optional=True),),
            colour="Red",
        ),
        ShapeKind(
            "two-u",
            "altered",
            two_u,
            6,
            (Parameter("bend", "The radius of each bend, in half sides", 0.6, 0.2, 0.75, optional=True),),
            values=TWO_U_VALUES,
            own_title="Two-U cube",
            colour="Red",
        ),
        ShapeKind("disc", "disc", disc, 2, colour="Gold"),
        _tuned(
            "coin",
            build=coin,
            faces=3,
            parameters=(Parameter("thickness", "The thickness, in diameters", 0.5, 0.02, 3),),
            tunable="thickness",
            is_thick_coin=True,
        ),
        _tuned(
            "prism",
            build=prism,
            faces=2,
            parameters=(
                _sides(5, 118),
                Parameter("length", "The length, if 1 is from the axis to an edge", 1.58, 0.1, 8),
            ),
            examples=("sides=3,length=1.09", "sides=5"),
            tunable="length",
            is_prism=True,
        ),
        _tuned(
            "cuboid",
            build=cuboid,
            faces=6,
            parameters=(_axis_length("x", 1.0), _axis_length("y", 1.0), _axis_length("z", 1.2)),
            tunable="z",
        ),
        ShapeKind(
            "sphere-cut",
            "sphere-cut",
            sphere_cut,
            0,
            (
                Parameter("faces", "The number of flats", 7, FEWEST_POINTS, MOST_POINTS),
                Parameter(
                    "spread",
                    "Spread the flats by least energy, or by greatest least distance",
                    "energy",
                    choices=SPREADS,
                    optional=True,
                ),
                Parameter(
                    "cut", "The size of the flats; at 1 the closest just touch", 1.1, 0.8, 1.25, optional=True
                ),
                _FLATS,
            ),
            ("faces=7", "faces=9", "faces=13", "faces=22"),
            own_title="Sphere-cut",
            colour="Ivory",
            lessons=(OwnLesson.UNEQUAL_FACES,),
            tunable="flats",
            is_always_fair=False,
            is_ball=True,
        ),
    )
}
# These are made to order, and so are in no list of shapes.
MADE_TO_ORDER = {
    kind.name: kind
    for kind in (
        _paired("designed-solid"),
        _paired("measured-solid", is_measured=True),
        ShapeKind(
            "opened-solid",
            "opened",
            opened.opened,
            parameters=opened.PARAMETERS,
            own_title="Your own mesh",
            is_always_fair=False,
            is_opened=True,
        ),
    )
}
EDGE_PARAMETERS = tuple(
    Parameter(name, f"How much of each flat the {edges} edges take", 0.0, 0, 0.5, optional=True)
    for name, edges in (("round", "rounded"), ("chamfer", "chamfered"))
)
