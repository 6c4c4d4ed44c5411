import random

import numpy as np
import pytest

from dicelab.core.errors import FileError
from dicelab.importing.tabletop.formats import read_log
from dicelab.store.logbook.overlap import known_rolls, look_key, remembered, repeated
from tests.importing.tabletop.samples import (
    archive,
    drawn,
    found,
    inline,
    roll20_roll,
    roll20_term,
    said,
    saved_page,
)

ONE_D12 = said(drawn("d12", ["d12", 12]))


@pytest.mark.parametrize(
    ("content", "dice", "note"),
    [
        (drawn("2d20kh1+2", ["d20", 3, 18]), {20: [3, 18]}, ""),
        (drawn("2d4!", ["d4", 4, 1, 2]), {4: [4, 1, 2]}, ""),
        (drawn("3dF", ["d6", "+", "0", "-"]), {}, "3 dice with symbols"),
        (drawn("1d6+1dF", ["d6", 5], ["d6", 1]), {6: [5]}, "1 die with symbols"),
        (drawn("1d6+1dF", ["d6", 5, "+"]), {6: [5]}, "1 die with symbols"),
        (drawn("2d4!!", ["d4", 2, 3]), {}, "2 dice from compounding"),
        (drawn("1d4!p+1d4+1d8", ["d4", 4, 1], ["d4", 2], ["d8", 7]), {4: [2], 8: [7]}, "2 dice from compo"),
        (drawn("1d(2*3)!!", ["d6", 2]), {}, "1 die from compounding"),
        (drawn("1d6[wow!! 1d6!!] Yes!!", ["d6", 2]), {6: [2]}, ""),
        (drawn("1t[d6]", ["", 3]), {}, "1 die rolled on a table"),
        (drawn("1d1000", ["d1000", 3]), {}, "1 die of a size"),
        (drawn("2d6", ["d6", 3, 7]), {}, "2 dice from rolls that show something other"),
        (inline("2d20kl1 + 1d4[bless d6] + 3", [2, 18], [4]), {20: [2, 18], 4: [4]}, ""),
        (inline("d20", [7], attribute='title="" original-title="{}"'), {20: [7]}, ""),
        (inline("1d20cs<3cf>19 + 1d6r<2", [9], [1, 5]), {20: [9], 6: [1, 5]}, ""),
        (inline("1d20cs&gt;19[a = b] + 4d6d1", [9], [1, 5, 2, 2]), {20: [9], 6: [1, 5, 2, 2]}, ""),
        (inline("{1d20,1d8}kh1 + 0d6 + d%", [9], [8], [77]), {20: [9], 8: [8], 100: [77]}, ""),
        (inline("(1+1)d8", [1, 8]), {8: [1, 8]}, ""),
        (inline("1d20 + {STR} + 1d4", [3]), {20: [3]}, ""),
        (inline("1t[loot] + 1d6", [2], [3]), {6: [3]}, "1 die rolled on a table"),
        (inline("1d6!! + 1d8", [2], [3]), {8: [3]}, "1 die from compounding"),
        (inline("2dF", [1, 1]), {}, "2 dice with symbols"),
        (inline("1d(4+2)", [3]), {}, "1 die whose size"),
        (inline("3d6 + 1d8", [1], [2]), {}, "2 dice whose size"),
        (inline("(3)"), {}, ""),
        (f'<script type="text/html">{drawn("d6", ["d6", 1])}</script>', {}, ""),
        (f"<template>{drawn('d6', ['d6', 1])}</template><!--{inline('d6', [1])}-->", {}, ""),
        ("<b>" * 3000 + "<div>" + inline("d6", [1]), {6: [1]}, ""),
        ("</div></body></html>\0" + inline("d6", [1]), {6: [1]}, ""),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_what_a_message_of_an_archive_counts_for(content, dice, note):
    page = archive(said(content, "Red"), ONE_D12)
    assert found(page) == {**dice, 12: [12]}
    notes = read_log(page).notes
    assert [line.startswith(f"Left out {note}") for line in notes] == ([True] if note else [])


def test_a_speaker_goes_on_until_another_is_named():
    page = archive(
        said("Hello", "Réd &amp; Co"),
        said(inline("d6", [1])),
        said(inline("d6", [2]), kind="emote"),
        said(inline("d6", [3]), "(From Green)", kind="private whisper"),
        said(inline("d6", [4]), "(To GM)", kind="private whisper"),
        said(inline("d6", [5]), "green"),
    )
    log = read_log(page)
    assert log.players == ("Green", "Réd & Co")
    assert (found(page, "GREEN"), found(page, "réd & co")) == ({6: [3, 5]}, {6: [1]})
    assert log.record(6).n == 5
    assert "does not say who threw 2 dice" in log.notes[0]


def test_a_message_that_two_joined_pages_both_hold_counts_once():
    first, second = (said(inline("d6", [4]), "Red", message_id) for message_id in ("-a", "-b"))
    assert found(archive(first) + archive(first, second)) == {6: [4, 4]}


def test_a_saved_page_is_read_from_its_script_alone():
    group = {"type": "G", "rolls": [[roll20_term(6, 1, 2)], [roll20_term(8, 8)]], "results": [{"v": 3}]}
    inlines = [{"results": {"rolls": [term]}} for term in (roll20_term(20, 5), {"type": "M", "expr": 3})]
    messages = {
        "-b": roll20_roll(roll20_term(20, 19), group, type="gmrollresult", **{".priority": 2}),
        "-a": {"type": "whisper", "who": "Green \ud83c", "inlinerolls": inlines, ".priority": 1},
        "-typed": roll20_roll(roll20_term(20, 20), type="general"),
        "-cut": roll20_roll(content='{"rolls'),
        "-odd": roll20_roll(
            roll20_term(3, 1, fate=True),
            roll20_term(6, 2, mods={"compounding": {}}),
            roll20_term(6, 2, mods={"penetrating": ""}),
            roll20_term(4, 2, table="loot"),
            **{".priority": 3},
        ),
    }
    page = saved_page(messages, said(inline("d20", [5])))
    assert found(page) == {20: [5, 19], 6: [1, 2], 8: [8]}
    assert (read_log(page).players, len(read_log(page).notes)) == (("Red", "Green ?"), 4)


def test_a_saved_page_that_is_cut_short_is_refused():
    with pytest.raises(FileError, match="cut short"):
        read_log(saved_page({"-a": roll20_roll(roll20_term(20, 19))})[:120])


def test_both_forms_give_a_roll_the_same_key():
    page = saved_page({"-a": roll20_roll(roll20_term(6, 2, 2))})
    keys = read_log(archive(said(drawn("2d6", ["d6", 2, 2]), "Red", "-a"))).keys(6).tolist()
    assert read_log(page).keys(6).tolist() == keys
    assert len(set(keys)) == 2


def titled(title, kind="inlinerollresult", more=""):
    return f'<span class="{kind}" title="{title}" {more}>7</span>'


def on_2024_sheet(value, name="Base"):
    title = f"Rolling 1d20+2 = (&lt;span class=&quot;basicdiceroll&quot;&gt;{value}&lt;/span&gt;)+2"
    return titled(title, "rt-formula__evaluated-string", f'data-rollname="{name}"')


def in_template(*rolls):
    return f'<div class="sheet-rolltemplate-check">{"".join(rolls)}</div>'


@pytest.mark.parametrize(
    ("content", "dice", "unread"),
    [
        (on_2024_sheet(7), {20: [7]}, 0),
        (on_2024_sheet(7) + '<span class="rt-formula__evaluated-string">+2</span>', {20: [7]}, 0),
        ('<span class="rt-formula__evaluated-string">9</span>', {}, 1),
        (on_2024_sheet(7) * 2, {20: [7]}, 0),
        (on_2024_sheet(7) + on_2024_sheet(7, "Second"), {20: [7, 7]}, 0),
        (titled("Rolling 2d6 = (1+6)"), {6: [1, 6]}, 0),
        (titled("Rolling (2+3) + 2d6[fire] + (1d4+1)*2 = (2+3)+(1+6)+((4)+1)*2"), {6: [1, 6], 4: [4]}, 0),
        (titled("Rolling 1d8 = (3)", "new-sheet"), {8: [3]}, 0),
        (titled("Rolling 3+4 = (3+4)"), {}, 0),
        (titled("Rolling 2d6 = (5)"), {}, 2),
        (titled("Rolling 1d20+2 = 17"), {}, 1),
        (titled(""), {}, 1),
        ('<div class="formula">rolling 3d6</div><div class="rolled">9</div>', {}, 3),
        ('<div class="die__total" data-result="9">9</div>', {}, 1),
        ("A fireball does 8d6.", {}, 0),
    ],
)
def test_what_looks_like_a_roll_is_read_or_counted(content, dice, unread):
    page = archive(said(content), ONE_D12)
    assert (found(page), read_log(page).unread()) == ({**dice, 12: [12]}, unread)


def test_the_2024_sheet_in_a_saved_page():
    base = {"results": {"type": "V", "rolls": [roll20_term(20, 4, 17)], "total": 17}}
    card = {"type": "advancedroll", "who": "Red", "content": on_2024_sheet(17)}
    page = saved_page(
        {"-A": card | {"rolls": {"Base": base}}, "-B": card | {"content": '<b class="die__total">'}}
    )
    assert (found(page), read_log(page).unread()) == ({20: [4, 17]}, 1)


@pytest.mark.parametrize("wrap", [in_template, lambda *rolls: "".join(rolls)])
def test_a_roll_shown_twice_counts_once_and_two_that_agree_count_twice(wrap):
    values = random.Random(1).choices(range(1, 21), k=400)
    pairs = list(zip(values[::2], values[1::2], strict=True))
    assert any(first == second for first, second in pairs)
    for order in ((0, 1), (0, 0, 1), (0, 1, 0, 1)):
        page = archive(*(said(wrap(*(inline("1d20", [pair[at]]) for at in order))) for pair in pairs))
        assert found(page) == {20: values}


def test_rolls_stored_when_less_was_read_and_repeats_counted_are_known_again():
    values, stored = random.Random(2).choices(range(1, 21), k=30), []
    for look in (f" {place} 20 {value}" for value in values for place in (0, 1)):
        key = look_key("", "Red", look)
        stored.append(repeated(key, sum(earlier >> 20 == key >> 20 for earlier in stored)))
    memory = remembered(np.array(stored, dtype=np.uint64), np.ones(60, dtype=bool))
    contents = (
        one for value in values for one in (in_template(inline("1d20", [value]) * 2), on_2024_sheet(3))
    )
    keys = read_log(archive(*(said(content, by="Red") for content in contents))).keys(20)
    assert known_rolls([memory], keys).tolist() == [True, False] * 30
