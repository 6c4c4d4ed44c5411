"""The colours of each theme. Blue against orange stays apart for colour-blind readers."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Palette:
    window: str
    surface: str
    control: str
    text: str
    muted: str
    faint: str
    line: str
    grid: str
    accent: str
    accent_wash: str
    on_accent: str
    contrast: str
    contrast_wash: str
    series: tuple[str, ...]
    is_mono: bool = False

    def colour(self, role: str | int) -> str:
        """Return a colour by its field's name, or the n-th of `series`."""
        return self.series[role] if isinstance(role, int) else str(getattr(self, role))


LIGHT = Palette(
    window="#f2f4f7",
    surface="#ffffff",
    control="#ffffff",
    text="#1b2230",
    muted="#586274",
    faint="#a3abb8",
    line="#d3d8e0",
    grid="#eaedf1",
    accent="#2b6cd4",
    accent_wash="#e2ecfb",
    on_accent="#ffffff",
    contrast="#b95200",
    contrast_wash="#fdeedd",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#d99a00", "#56b4e9"),
)
DARK = Palette(
    window="#15181e",
    surface="#1e222a",
    control="#2a2f39",
    text="#e8ebf0",
    muted="#a2abba",
    faint="#626b7a",
    line="#39404c",
    grid="#2a2f39",
    accent="#5c9bf5",
    accent_wash="#23354f",
    on_accent="#0c1522",
    contrast="#f5a04a",
    contrast_wash="#3f2e1c",
    series=("#4d94f0", "#f07c35", "#2fc197", "#e08fbd", "#ecd05a", "#a3daf7"),
)
# These never reach the page: `photocopy` turns each series' hue into a hatching of its own.
MONO = replace(
    LIGHT,
    # It alone is solid, so it must differ from the blue of any scale.
    accent="#2b6cd5",
    series=("#0060c0", "#c04c00", "#008050", "#c02080", "#807000", "#7030d0"),
    is_mono=True,
)
