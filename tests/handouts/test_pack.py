"""A game's pack, and a faction's own pages."""

from games import GUARD, write_game

from skirmish import sheet


def test_a_pack_has_all_that_a_playtester_needs(tmp_path):
    guard = GUARD.replace("takes", "specials").replace(
        ",Axe,,,,3,,,,2,,,hands,,,", ",<b>Axe,,,,3,,,,2,,,hands,,,Flaming"
    )
    sheet(write_game(tmp_path, "[rules]\ncap = 8", Guard=guard), tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    for words in (
        *("exactly 1 Leader", "No pool has more than 8", "Taking hits", "<b>Flaming:</b>", "<b>Burning:</b>"),
        *("&lt;b&gt;Axe", "Defence +1, to 3.", "gives up its Pistol", "Not with Rifle", "Shaman"),
        *(
            "Its list may cost 70",
            "Any Scout in its faction: it fields none",
            "Orcs may field here",
            "a unit of Raider",
        ),
        "Who won, and how",
    ):
        assert words in page
    assert "<b>Axe" not in page and "://" not in page and page.count('aria-label="The table"') == 2


def test_a_roster_is_printed_alone(cli, tmp_path):
    write_game(tmp_path)
    assert cli("sheet", "book.xlsx#Guard", "a.html", "--set", "Guard.Pike.cost=77").code == 0
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "cost 77" in page and "Plate" in page and "Boss" not in page and "Who won" not in page
