from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from manifold3d import CrossSection

from dicelab import DiceError, Label, catalogue, get_die, relabelled, renumbered, reshaped
from dicelab.shapes.body import ReadingRule, reading_of
from dicelab.shapes.dice import shape_of
from dicelab.shapes.facts import balance_score, opposite_sums, reading_rule
from dicelab.shapes.marks.fonts import typeface
from dicelab.shapes.marks.layout import place_marks
from dicelab.shapes.numbering import SCHEMES, numbering_of, with_values

EVERY_DIE = [entry.id for entry in catalogue()] + [
    "bipyramid:faces=10",
    "trapezohedron:faces=12",
    "crystal:sides=5",
    "prism:sides=6",
    "d20:round=0.4",
    "d4:chamfer=0.3",
]


def placed(die):
    outlines = [typeface("semibold").outline(label.mark) for label in die.labels]
    return [(p, outlines[p.label]) for p in place_marks(shape_of(die), outlines)]


def vertex_sums(die, values=None):
    sums = Counter()
    for face, value in zip(
        shape_of(die).body.solid.faces, values or [f.value for f in die.labels], strict=True
    ):
        sums.update(dict.fromkeys(face, value))
    return list(sums.values())


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        *[
            (name, ReadingRule.TOP_FACE)
            for name in ("d6", "d10", "truncated-tetrahedron", "crystal:sides=4", "two-u")
        ],
        *[
            ("d4", ReadingRule.TOP_VERTEX),
            ("barrel:sides=3", ReadingRule.TOP_EDGE),
            ("prism:sides=5", ReadingRule.END_OR_EDGE),
        ],
        *[("pentagonal-icositetrahedron", ReadingRule.TOP_VERTEX), ("coin", ReadingRule.END_OR_RIM)],
        *[("triakis-tetrahedron", ReadingRule.UNDERNEATH), ("sphere-cut:faces=7", ReadingRule.UNDERNEATH)],
        ("sphere-cut:faces=12", ReadingRule.TOP_FACE),
    ],
)
def test_reading_rules(name, rule):
    assert reading_of(shape_of(get_die(name)).body).rule is rule


@pytest.mark.parametrize("name", EVERY_DIE)
def test_the_number_read_is_the_value_that_the_model_reports(name):
    """Rests the die on each face, and reads it by looking for the highest mark, or else the lowest."""
    die = get_die(name)
    body, marks = shape_of(die).sharp.body, placed(die)
    reading = reading_of(body)
    assert set(reading.results.values()) == set(range(len(die.labels)))
    for underneath, label in reading.results.items():
        up = -body.solid.normals[underneath]
        heights = np.array([placement.origin @ up for placement, _ in marks])
        seen = heights.argmin() if reading.rule is ReadingRule.UNDERNEATH else heights.argmax()
        assert die.labels[marks[seen][0].label].value == die.labels[label].value


@pytest.mark.thorough(every=4)
@pytest.mark.parametrize("name", EVERY_DIE)
def test_marks_fit_their_faces_at_one_size_unmirrored_and_apart(name):
    die = get_die(name)
    body, marks = shape_of(die).body, placed(die)
    assert {placement.label for placement, _ in marks} == set(range(len(die.labels)))
    assert np.ptp([np.linalg.norm(axis) for p, _ in marks for axis in (p.right, p.up)]) < 1e-9
    inks = {}
    for placement, outline in marks:
        face = placement.region.spot.face
        assert np.cross(placement.right, placement.up) @ body.solid.normals[face] == pytest.approx(
            placement.up @ placement.up
        )
        if die.labels[placement.label].mark and not body.curved[face]:
            reach = body.solid.gauge(placement.in_space(np.concatenate(outline)))
            assert reach[:, face] == pytest.approx(1)
            assert np.delete(reach, face, axis=1).max() < 1
        axes = placement.region.axes.T
        inks.setdefault(face, []).append(
            CrossSection.non_zero([placement.in_space(c) @ axes for c in outline]).hull()
        )
    assert all((a ^ b).is_empty() for ink in inks.values() for a, b in combinations(ink, 2))


@pytest.mark.parametrize("name", ["d8", "d20", "d12", "d10"])
def test_the_top_of_a_mark_points_at_the_sharpest_corner(name):
    solid, marks = shape_of(get_die(name)).body.solid, placed(get_die(name))
    assert len(marks) == len(solid.faces)
    for placement, _ in marks:
        spokes = solid.corners(placement.region.spot.face) - placement.region.centre
        assert (spokes @ placement.up).max() / np.linalg.norm(placement.up) == pytest.approx(
            np.linalg.norm(spokes, axis=1).max()
        )


@pytest.mark.parametrize(
    "name", [e.id for e in catalogue() if e.family in ("platonic", "catalan", "bipyramid", "trapezohedron")]
)
def test_spindown_counts_from_neighbour_to_neighbour(name):
    die = renumbered(get_die(name), "spindown")
    faces = dict(
        zip((label.value for label in die.labels), map(set, shape_of(die).body.solid.faces), strict=True)
    )
    assert all(len(faces[value] & faces[value + 1]) == 2 for value in range(1, len(faces)))


def test_the_balanced_d20_has_vertex_sums_of_52_and_53():
    die = renumbered(get_die("d20"), "balanced")
    assert set(vertex_sums(die)) == {52, 53}
    assert {
        die.labels[f].value + die.labels[o].value for f, o in enumerate(shape_of(die).body.opposites)
    } == {21}
    assert balance_score(die) == "Where 5 meet: 52 to 53 (ideal 52.5)"


def test_the_balanced_d8_is_the_best_that_keeps_opposite_sums():
    die = renumbered(get_die("d8"), "balanced")
    opposites = list(enumerate(shape_of(die).body.opposites))
    orders = (o for o in permutations(range(1, 9)) if all(o[a] + o[b] == 9 for a, b in opposites))
    assert np.var(vertex_sums(die)) == min(np.var(vertex_sums(die, order)) for order in orders)


def test_percentile_doubled_and_pips():
    tens = renumbered(get_die("d10"), "percentile")
    assert sorted((f.value, f.mark) for f in tens.labels) == [(10 * n, f"{n}0") for n in range(10)]
    assert Counter(f.value for f in renumbered(get_die("d20"), "doubled").labels) == dict.fromkeys(
        range(1, 11), 2
    )
    labels = renumbered(get_die("d6"), "pips").labels
    pips = {label.value: len(typeface("semibold").outline(label.mark)) for label in labels}
    assert pips == {value: value for value in range(1, 7)}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_scheme_is_recognised_whatever_the_proportions(scheme):
    die = renumbered(get_die("d6:round=0.2" if scheme == "pips" else "d60:rise=0.5"), scheme)
    assert numbering_of(die) == scheme
    assert numbering_of(relabelled(die, 0, mark="?")) is None


def test_a_scheme_that_does_not_suit_is_refused():
    with pytest.raises(DiceError, match="10 faces, or a multiple"):
        renumbered(get_die("d6"), "percentile")
    with pytest.raises(DiceError, match="no numbering"):
        renumbered(get_die("d6"), "roman")


def test_a_face_takes_its_weight_along_to_a_new_value():
    die = get_die("d6").with_weights("1,1,1,1,1,3")
    six = [label.value for label in die.labels].index(6)
    assert relabelled(die, six, 1).probability_of(1) == 0.5
    assert relabelled(die, six, mark="★").probability_of(6) == die.probability_of(6)


def test_a_balanced_d10_still_follows_the_shops():
    assert opposite_sums(renumbered(get_die("d10"), "balanced")) == "Opposite faces sum to 9."


def test_pips_leave_a_face_doubled_die_its_values():
    die = renumbered(get_die("d3"), "pips")
    assert (die.values, {label.mark for label in die.labels}) == ((1, 2, 3), set("⚀⚁⚂"))
    assert relabelled(die, 0, 5).labels[0].mark == "⚄"


def test_a_die_with_unequal_values_is_not_called_a_fair_one():
    die = relabelled(get_die("d6"), 0, 5)
    assert (die.title, die.provenance) == ("Custom d6", "every face equally likely")
    assert relabelled(die, 0, get_die("d6").labels[0].value) == get_die("d6")


def test_a_new_value_can_make_another_ambiguous():
    die = get_die("d20")
    one = [label.value for label in die.labels].index(1)
    assert {"91.", "16."} <= {label.mark for label in relabelled(die, one, 91).labels}


def test_another_count_of_faces_keeps_the_scheme_where_it_can():
    assert reshaped(get_die("d7"), "faces=18") == get_die("d9")


def test_a_chamfer_is_a_face_to_land_on():
    assert "stands on a chamfer" in reading_rule(get_die("d6:chamfer=0.3"))


def stopped(die):
    return {label.mark for label in die.labels if label.mark.endswith(".")}


@pytest.mark.parametrize("name", ["d6", "d7", "d8", "prism", "d9", "d10", "d20"])
def test_a_6_has_a_full_stop_only_beside_a_9(name):
    die = get_die(name)
    assert stopped(die) == ({"6.", "9."} if die.sides >= 9 else set())


def test_the_full_stop_comes_and_goes_with_the_other_number():
    with_nine = relabelled("d6", 0, 9)
    assert stopped(with_nine) == {"6.", "9."}
    assert relabelled(with_nine, 0, 1).labels == get_die("d6").labels
    assert stopped(relabelled(with_nine, 5, 7)) == {"9."}


@pytest.mark.parametrize(("name", "scheme"), [("d6", "standard"), ("d8", "spindown"), ("d12", "doubled")])
def test_an_older_die_keeps_its_full_stop_and_its_numbering(name, scheme):
    die = renumbered(name, scheme)
    older = die.with_labels(tuple(Label(6, "6.") if label.value == 6 else label for label in die.labels))
    one = [label.value for label in older.labels].index(1)
    assert numbering_of(older) == scheme
    assert stopped(relabelled(older, one, 2)) == {"6."}
    assert stopped(relabelled(relabelled(older, one, 9), one, 1)) == set()


def test_a_die_of_unknown_range_dots_whatever_turns_into_another_number():
    die = with_values(get_die("d6"), [1, 8, 9, 10, 11, 18])
    assert stopped(die) == {"9.", "18."}
    older = die.with_labels(tuple(Label(label.value, str(label.value)) for label in die.labels))
    assert stopped(relabelled(older, 0, 2)) == set()
    assert stopped(relabelled(older, 0, 6)) == {"6.", "9."}
