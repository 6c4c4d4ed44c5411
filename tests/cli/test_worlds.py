from tests.importing.tabletop.worlds import message, write_world


def test_a_world_is_judged_and_adds_only_its_new_rolls(run, tmp_path):
    early = [message(0, 4), message(1, 20, "u2")]
    write_world(tmp_path / "early", [early], u1="Red", u2="GM")
    write_world(tmp_path / "later", [early], [message(2, 9)], u1="Red", u2="GM")
    assert run("test early --player GM --json").json["counts"] == [0] * 19 + [1]
    assert run("log add Foundry early --json").json["added"] == 2
    assert run("log add Foundry later/data/messages/LOCK --json").json["added"] == 1
    assert "no Foundry chat" in run("test .", status=2).err
