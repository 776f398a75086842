"""The veteran's fitted ratings, and the tool that fits them."""

import json

import fit
import generated
import numpy as np
import pytest

from skirmish.battle.packing.policy import FITTED, fitted_networks, inputs_of, named_rows
from skirmish.engine.commanders.policy.features import Profile
from skirmish.engine.commanders.policy.network import INPUTS


def test_the_fitted_file_has_a_row_for_every_input_and_no_other():
    assert list(json.loads(FITTED.read_bytes())) == [name for name, _ in named_rows(fitted_networks())]


def test_the_ratings_beat_the_plain_evaluation_on_tables_that_they_never_met():
    assert fit.against_plain([fit.Table(generated.mirror(seed), fitted_networks()) for seed in range(20, 50)]) > 0.57


@pytest.fixture
def small_fit(monkeypatch):
    for name, value in {"TABLES": 3, "VISITS": 1, "BATTLES": 2, "PLAIN_RIVALS": 0, "CURIOSITY": 0.0}.items():
        monkeypatch.setattr(fit, name, value)
    return lambda: fit.first_weights(np.random.default_rng(1), afresh=False)


def ratings(networks, team, decision):
    """Of a recorded decision's options, worked out from the rows' names."""
    rows, kept = dict(named_rows(networks)), team.records
    moment = kept["moments"][decision["moment"]]
    profiles = kept["profiles"][moment["first_profile"] :]
    for option in kept["options"][decision["first"] : decision["end"]]:
        kind, inputs = list(INPUTS.items())[option["kind"]]
        subject = profiles[option["subject"]] if option["subject"] >= 0 else dict.fromkeys(Profile.hints, 0)
        shown = {"situation": moment["situation"], "actor": profiles[decision["actor"]], "heading": decision["heading"]}
        shown |= {"subject": subject, "enemy": subject}
        shown["option"] = dict(zip(inputs["option"].hints, option["features"]["values"], strict=False))
        hidden = rows[f"{kind}.bias"].astype(float)
        for part, features in inputs.items():
            hidden += sum(rows[f"{kind}.{part}.{name}"] * shown[part][name] for name in inputs_of(part, features))
        yield 2 * np.maximum(hidden, 0) @ rows[f"{kind}.output"]


@pytest.mark.xdist_group("fitting")
def test_the_gradient_makes_welcome_choices_likelier(small_fit, monkeypatch):
    networks, critic = small_fit()
    team = fit.Team(networks, critic, 0, seed=1)

    def all_welcome(values, *_):
        return (1 - 2 * team.records["moments"]["side"][: len(values)]).astype(np.float32)

    monkeypatch.setattr(fit.fit_gradients, "surprises", all_welcome)
    gradient, _ = team.gradients(0.0)
    decisions = [each for each in team.records["decisions"][:150] if each["end"] > each["first"] + 1]

    def likelihood(networks):
        total = 0.0
        for each in decisions:
            odds = np.add(
                team.records["options"]["prior"][each["first"] : each["end"]], [*ratings(networks, team, each)]
            )
            total += odds[each["chosen"] - each["first"]] - np.logaddexp.reduce(odds)
        return total

    for each in decisions:
        recorded = team.records["options"]["rating"][each["first"] : each["end"]]
        assert [*ratings(networks, team, each)] == pytest.approx(recorded, abs=1e-3)
    step = gradient * (0.01 / np.linalg.norm(gradient))
    assert likelihood(networks - step) < likelihood(networks) < likelihood(networks + step)


@pytest.mark.xdist_group("fitting")
def test_a_fit_repeats_from_its_seed(small_fit, tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "TESTS", range(20, 22))
    for name in "ab":
        fit.fit(*small_fit(), steps=20, rate=0.1, seed=1, path=tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != FITTED.read_bytes()
    assert list(json.loads((tmp_path / "a").read_bytes())) == list(json.loads(FITTED.read_bytes()))
