"""What the user has set, as plain values, and its files: the settings and the recent dice."""

import math
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from dicelab.core import limits
from dicelab.core.die import Die
from dicelab.core.errors import DiceError, quoted
from dicelab.core.sampling import checked_seed
from dicelab.core.simulation import MOST_KEPT, Run
from dicelab.odds.worksheet.settings import MOST_NUMBERS, Dialect, OddsSettings
from dicelab.physics.surfaces import SURFACES, Surface
from dicelab.sets.dice_set import SetCells, preset_sets
from dicelab.store.die_file import DieFields, die_in_json, needs_newest
from dicelab.store.documents import FileFormat, Schema, value_in
from dicelab.store.kept_files import KeptFile, merged_by_key, merged_fields, merged_recents

# Steps a second. Files hold positions in this list.
RATES = (0.5, 1, 2, 5, 10, 20, 50, 100, 1000, 10_000, 100_000, math.inf)
MYSTERY_STRENGTHS = {"easy": Fraction(2), "medium": Fraction(3, 2), "hard": Fraction(6, 5)}
MOST_GROUPS, MOST_GROUP_ROLLS = 1000, 10_000
MOST_STICKY_PERCENT = round(100 * limits.MAX_STICKINESS)
# In percent.
TEXT_SIZES = (100, 115, 130, 150, 175, 200)


@dataclass(frozen=True)
class Playing:
    """This holds how a tab's simulation is played, and its runs, the newest first."""

    runs: tuple[Run, ...] = ()
    speed: Annotated[int, Meta(ge=0, lt=len(RATES))] = 1
    kept_seed: int | None = None
    shows_dice: bool = True

    def __post_init__(self) -> None:
        checked_seed(self.kept_seed)


@dataclass(frozen=True)
class HiddenWeights:
    """A game with a mystery die. It holds only while the die with the key `made_from` is current.

    Any guess is that `value` is too frequent (a `lean` of 1), too rare (−1), or that the die is fair.
    At the `level` "own", the die keeps its own odds.
    """

    made_from: str
    secret: int
    level: Literal["easy", "medium", "hard", "own"] = "easy"
    lean: Literal[-1, 0, 1] | None = None
    value: int | None = None
    is_revealed: bool | None = None
    """Only older files say this. It becomes the `AnswerSettings`."""


_Angle = Annotated[float, Meta(ge=-4, le=4)]
_Offset = Annotated[float, Meta(ge=-2, le=2)]
ShapesMode = Literal["Look", "Why it is fair", "Compare"]


@dataclass(frozen=True)
class ShapesSettings:
    """This is how the Shapes tab shows the die.

    Look shows the scene with the title `shown`, at a `stage` in percent. Compare sets the shape `beside` it.
    Without a `turn`, which is an axis as long as its angle in radians, the die has its usual view.
    """

    mode: ShapesMode = "Look"
    shown: str = ""
    stage: Annotated[int, Meta(ge=0, le=100)] = 0
    beside: str = ""
    turn: tuple[_Angle, _Angle, _Angle] | None = None
    zoom: Annotated[float, Meta(ge=0.4, le=12)] = 1.0
    focus: tuple[_Offset, _Offset] = (0.0, 0.0)
    selected: Annotated[int, Meta(ge=0)] | None = None
    spins: bool = False
    is_see_through: bool = False
    shows_weights: bool = False


@dataclass(frozen=True)
class SecondDie:
    """The Roller compares its die with a `fair` one of its kind, with the `same`, or with any as JSON.

    Without a number of `dice`, as many are thrown as of the first die.
    """

    die: str = "fair"
    dice: Annotated[int, Meta(ge=1, le=limits.MAX_DICE)] | None = None

    def __post_init__(self) -> None:
        _other_die(self.die)

    @property
    def other(self) -> Die | None:
        return _other_die(self.die)


@lru_cache(maxsize=8)
def _other_die(text: str) -> Die | None:
    try:
        return None if text in ("fair", "same") else die_in_json(text)
    except (ValueError, RecursionError) as error:
        raise DiceError("The second die is damaged.") from error


@dataclass(frozen=True)
class RollerSettings:
    """These are the Roller tab's settings.

    Without a value that is `followed`, the charts choose one. `hidden` names their hidden series.
    Many groups shows the `real_rolls` of the logbook's die of that name, or with "" those of all like dice.
    """

    dice: Annotated[int, Meta(ge=1, le=limits.MAX_DICE)] = 1
    followed: int | None = None
    follows_mean: bool = False
    shows_shares: bool = False
    presents_long_run: bool = False
    hidden: tuple[str, ...] = ()
    groups: Annotated[int, Meta(ge=1, le=MOST_GROUPS)] = 30
    group_rolls: Annotated[int, Meta(ge=1, le=MOST_GROUP_ROLLS)] = 60
    groups_seed: int = 1
    mystery: HiddenWeights | None = None
    versus: SecondDie | None = None
    real_rolls: str | None = None
    explained_sum: int | None = None

    def __post_init__(self) -> None:
        checked_seed(self.groups_seed)


@dataclass(frozen=True)
class UnbiasSettings:
    """These are the Unbias tab's settings.

    Results run from 1 `to` so many, or with 1 over the die's own values.

    The example coin shows heads so often. It stands in for any die that accepts hardly a trial, except the
    one with the key `insisted_on`. Why it works shows an example of `example_sides` for as long as the die
    has `example_beside` sides.
    """

    method: Literal["von-neumann", "quick", "thrifty", "race"] = "von-neumann"
    to: Annotated[int, Meta(ge=1, le=limits.MAX_FACES)] = 1
    sticky_percent: Annotated[int, Meta(ge=0, le=MOST_STICKY_PERCENT)] = 0
    heads_percent: Annotated[int, Meta(ge=1, le=99)] = 80
    insisted_on: str = ""
    example_sides: Literal[2, 3] = 2
    example_beside: int = 0


class MassChoice(StrEnum):
    EVEN = "even"
    ENGRAVED = "as engraved"

    @classmethod
    def _missing_(cls, value: object) -> "MassChoice | None":
        """Read the shifted centre that older files may hold as even. A load now belongs to the die."""
        return cls.EVEN if value == "loaded" else None


@dataclass(frozen=True)
class ThrowSettings:
    """These are the Throw tab's settings.

    A design has the current die's size unless it has its own. It `is_exact` or `is_shaped` once the user
    has chosen. The caliper readings in `spans` are as typed, and belong to the die that is `spans_of`.
    """

    surface: Surface = SURFACES["table"]
    mass: MassChoice = MassChoice.EVEN
    throws: Annotated[int, Meta(ge=1, le=limits.MAX_THROWS)] = 100_000
    seed: int = 1
    aim: Literal["expression", "weights", "equal"] = "expression"
    expression: str = "2d6"
    dialect: Dialect | None = None
    output: str | None = None
    is_shaped: bool = False
    is_exact: bool = False
    size: Annotated[float, Meta(ge=limits.MIN_SIZE_MM, le=limits.MAX_SIZE_MM)] | None = None
    spans: tuple[str, ...] = ()
    spans_of: str = ""

    def __post_init__(self) -> None:
        checked_seed(self.seed)


Place = Annotated[int, Meta(ge=0)]


@dataclass(frozen=True)
class SetsSettings:
    """These are the Sets tab's settings.

    The `chosen` set is a published one's short name, or the user's own. It is None until the tab is opened.
    Dice are given by their places in it: the `pair` whose outcomes are open, `yours` and a `friend`'s.
    """

    chosen: str | SetCells | None = None
    copies: Literal[1, 2] = 1
    circle: Place = 0
    pair: tuple[Place, Place] | None = None
    yours: Place = 0
    friend: Place | None = None

    def __post_init__(self) -> None:
        if isinstance(self.chosen, str) and self.chosen not in preset_sets():
            raise DiceError(f"There is no published set called {quoted(self.chosen)}.")


@dataclass(frozen=True)
class DrawSettings:
    """How a draw's order is shown. `number` is that of the teams, or of the names in each."""

    title: Annotated[str, Meta(max_length=limits.MAX_NAME_LENGTH)] = ""
    shown_as: Literal["order", "pairs", "teams of", "teams"] = "order"
    number: Annotated[int, Meta(ge=2, le=limits.MAX_TEAMS)] = 4


@dataclass(frozen=True)
class AnswerSettings:
    """While the answer `is_hidden`, every tab asks for a prediction in its place."""

    is_hidden: bool = False


@dataclass(frozen=True)
class TabSettings:
    shapes: ShapesSettings = ShapesSettings()
    roller: RollerSettings = RollerSettings()
    roller_runs: Playing = Playing()
    unbias: UnbiasSettings = UnbiasSettings()
    unbias_runs: Playing = Playing()
    throw: ThrowSettings = ThrowSettings()
    odds: OddsSettings = OddsSettings()
    odds_runs: Playing = Playing(speed=RATES.index(50), shows_dice=False)
    sets: SetsSettings = SetsSettings()
    sets_runs: Playing = Playing()
    sums_runs: Playing = Playing()
    draw: DrawSettings = DrawSettings()
    answer: AnswerSettings = AnswerSettings()

    def __post_init__(self) -> None:
        if (game := self.roller.mystery) and game.is_revealed is not None:
            roller = replace(self.roller, mystery=replace(game, is_revealed=None))
            vars(self).update(roller=roller, answer=AnswerSettings(not game.is_revealed))


def _merged_runs(before: Playing, after: Playing, stored: Playing) -> Playing:
    runs = merged_by_key(before.runs, after.runs, stored.runs, lambda run: run.key)
    return replace(merged_fields(before, after, stored), runs=runs[:MOST_KEPT])


def _merged_odds(before: OddsSettings, after: OddsSettings, stored: OddsSettings) -> OddsSettings:
    """Return the stored settings with one window's changes. Both windows' expressions and numbers stay."""
    numbers = merged_by_key(before.numbers, after.numbers, stored.numbers, lambda number: number.name)
    merged = replace(merged_fields(before, after, stored), numbers=numbers[:MOST_NUMBERS])
    if before.rules in (after.rules, stored.rules):
        return merged
    earlier, mine, theirs = (settings.rules or () for settings in (before, after, stored))
    return replace(merged, rules=merged_by_key(earlier, mine, theirs, lambda r: (r.text, r.name, r.dialect)))


def _merged_tab(before: Any, after: Any, stored: Any) -> Any:
    if isinstance(after, Playing):
        return _merged_runs(before, after, stored)
    if isinstance(after, OddsSettings):
        return _merged_odds(before, after, stored)
    pairs = (
        [{"spans", "spans_of"}, {"expression", "dialect", "output"}]
        if isinstance(after, ThrowSettings)
        else []
    )
    return merged_fields(before, after, stored, pairs)


def merged_tabs(before: TabSettings, after: TabSettings, stored: TabSettings) -> TabSettings:
    """Return the stored settings with the changes that one window made from `before` to `after`."""
    old, new, kept = vars(before), vars(after), vars(stored)
    return TabSettings(**{name: _merged_tab(old[name], new[name], kept[name]) for name in new})


Pixels = Annotated[int, Meta(ge=limits.MIN_PIXELS, le=limits.MAX_PIXELS)]
Dpi = Annotated[int, Meta(ge=limits.MIN_DPI, le=limits.MAX_DPI)]
Printer = Literal["filament", "two filaments", "resin"]


@dataclass(frozen=True)
class ExportSettings:
    """These are the choices of the last export, with which the next begins.

    The `size` is a width, a height, a resolution and the scale of the text. Until the user chooses one, or
    says whether there is a `caption`, each figure has its own.
    """

    format: Literal["png", "svg", "pdf", "csv"] = "png"
    size: tuple[Pixels, Pixels, Dpi, Annotated[float, Meta(ge=0.5, le=4)]] | None = None
    unit: Literal["mm", "inches", "pixels"] = "mm"
    colours: Literal["light", "dark", "mono"] = "light"
    caption: bool | None = None
    clear: bool = False
    hides_answer: bool = False
    printer: Printer = "filament"


@dataclass(frozen=True)
class Session:
    """The window remembers this from one start to the next."""

    die: Die | None = None
    tab: str = ""
    theme: str = "system"
    geometry: str = ""
    folder: str = ""
    text_size: int = 100
    tabs: TabSettings = TabSettings()
    export: ExportSettings = ExportSettings()


def _merged_session(before: Session, after: Session, stored: Session) -> Session:
    tabs = merged_tabs(before.tabs, after.tabs, stored.tabs)
    export = merged_fields(before.export, after.export, stored.export)
    return replace(merged_fields(before, after, stored), tabs=tabs, export=export)


def _in_full(tabs: TabSettings) -> Any:
    """Return every setting for writing. msgspec would leave out those that an earlier file lacked."""
    return asdict(tabs)


class SessionFields(Schema[Session]):
    """These are the settings.

    Any empty `die` means none, and a `text_size` that is not offered means the usual.
    """

    tab: str
    theme: str
    geometry: str
    folder: str
    die: Any = None
    text_size: Any = None
    tabs: TabSettings = TabSettings()
    export: ExportSettings = ExportSettings()

    @classmethod
    def of(cls, session: Session) -> Self:
        texts = session.tab, session.theme, session.geometry, session.folder
        return cls(
            *texts,
            DieFields.of(session.die) if session.die else None,
            session.text_size,
            _in_full(session.tabs),
            session.export,
        )

    def build(self) -> Session:
        die = value_in(self.die, DieFields) if self.die else None
        text_size = next((size for size in TEXT_SIZES if size == self.text_size), TEXT_SIZES[0])
        return Session(
            die, self.tab, self.theme, self.geometry, self.folder, text_size, self.tabs, self.export
        )


class RecentDiceFields(Schema[tuple[Die, ...]]):
    dice: list[DieFields]

    @classmethod
    def of(cls, dice: tuple[Die, ...]) -> Self:
        return cls(list(map(DieFields.of, dice[: limits.MAX_RECENT])))

    def build(self) -> tuple[Die, ...]:
        return tuple(die.build() for die in self.dice)


# Version 2 only added fields, which have defaults.
_SETTINGS_FILE = FileFormat[Session](
    "settings",
    [SessionFields] * 3,
    2 * limits.MAX_DIE_FILE_BYTES,
    needs_newest=lambda session: needs_newest(session.die),
)
_RECENT_DICE_FILE = FileFormat[tuple[Die, ...]](
    "recent-dice",
    [RecentDiceFields] * 2,
    2 * limits.MAX_RECENT * limits.MAX_DIE_FILE_BYTES,
    needs_newest=lambda dice: needs_newest(*dice),
)

SETTINGS = KeptFile("settings.json", "the last settings", _SETTINGS_FILE, _merged_session)
RECENT_DICE = KeptFile[tuple[Die, ...]](
    "recent-dice.json", "your recent dice", _RECENT_DICE_FILE, merged_recents
)
