"""The learner's gradient is the true one, and its arithmetic repeats."""

import json

import fit
import generated_practice
import numpy as np
import pytest
from attrs import evolve

from skirmish import load
from skirmish.battle.learning import weights
from skirmish.battle.learning.learner import Learner, new_record
from skirmish.battle.learning.optimiser import Soap, _rounded
from skirmish.battle.learning.slots import slots_for
from skirmish.battle.running import Runner
from skirmish.engine import play
from skirmish.engine.commanders.policy import gradient as pull
from skirmish.engine.commanders.policy import network as n
from skirmish.engine.commanders.policy.record import OUT
from skirmish.scenario.model import Training


def test_the_stock_file_has_a_row_for_every_input_and_no_other():
    assert list(json.loads(weights.STOCK.read_bytes())) == list(weights.all_named_rows())


class Recorded:
    """One battle's record, and the networks written out again in NumPy."""

    def __init__(self, scenario):
        slots = slots_for([scenario], True)
        self.rows = weights.with_slots(weights.stock(), 1 + max(slots.values()))
        self.rows[n.FIRST_SLOT + n.SLOT :] = np.random.default_rng(1).normal(0, 0.05, (1, n.WIDTH))
        self.runner = Runner(
            evolve(scenario, training=Training((weights.to_bytes(self.rows),) * 2, tuple(slots.items())))
        )
        self.learner = Learner(
            self.rows, 1 + max(slots.values()), evolve(fit.RECIPE, restraint=0.05, temperatures=(1.2, 1.2))
        )
        self.gradient, self.record = self.learner.new_gradient(), new_record()
        self.outcome = self.learner.practise(self.runner, 1, range(1), self.gradient, self.record)[0]
        # Learning uses up the record's scores, so the battle is played again a step at a time.
        call, self.policy = self.runner.call, self.runner.call.planner.policy
        self.policy.weights[0].rows = self.policy.weights[1].rows = self.rows
        self.policy.learning, self.policy.temperature = True, 1.2
        play.drive(call, play.SET_OUT)
        while not call.state.ending:
            play.drive(call, play.CHOOSE | play.ACT)
        self.moments = self.policy.moments[: self.policy.moment_count]
        self.shown = np.ctypeslib.as_array(self.policy.shown).view(np.float32).reshape(-1, n.WIDTH).astype(float)

    def part(self, rows, first, inputs, count):
        return np.array(inputs[:count], float) @ rows[first : first + count]

    def value(self, rows, moment):
        situation, top = self.shown[moment.first_shown], n.VALUE * n.BLOCK
        hidden = self.part(rows, top, situation, n.SITUATIONS)
        for theirs, head in enumerate((n.OWN_UNITS, n.THEIR_UNITS)):
            force, layers = self.runner.call.game.forces[moment.side ^ theirs], []
            for unit in range(force.first_unit, force.end_unit):
                if (profile := self.shown[moment.first_shown + 1 + unit])[0]:
                    layer = self.part(rows, head * n.BLOCK, situation, n.SITUATIONS)
                    layer += self.part(rows, head * n.BLOCK + n.SUBJECT, profile, n.PROFILES)
                    layers.append(np.maximum(0, layer + rows[n.own_bias(self.policy.unit_slots[unit], head)]))
            hidden += self.part(rows, top + n.ACTOR + theirs * n.WIDTH, np.mean(layers, axis=0), n.WIDTH)
        raw = np.maximum(0, hidden) @ rows[top + n.OUTPUT]
        return 1.5 * raw / (1 + abs(raw))

    def rating(self, rows, moment, choice, option):
        block, profiles = choice.head * n.BLOCK, self.shown[moment.first_shown + 1 :]
        hidden = self.part(rows, block, self.shown[moment.first_shown], n.SITUATIONS)
        hidden += self.part(rows, block + n.OPTION, option.shown.numbers, n.EFFECTS_SHOWN[choice.head])
        output = rows[block + n.OUTPUT]
        if choice.actor >= 0:
            hidden += self.part(rows, block + n.ACTOR, profiles[choice.actor], n.PROFILES)
            output = output + rows[n.own_output(self.policy.unit_slots[choice.actor], choice.head)]
        if choice.heading >= 0:
            hidden += self.part(rows, block + n.HEADING, self.policy.options[choice.heading].shown.numbers, n.EFFECTS)
        if option.subject >= 0:
            hidden += self.part(rows, block + n.SUBJECT, profiles[option.subject], n.PROFILES)
        return np.maximum(0, hidden + rows[n.own_bias(option.slot, choice.head)]) @ output

    def advantages(self, reward):
        later, advantage, found = reward, 0.0, []
        for moment in reversed(self.moments):
            value = self.value(self.rows.astype(float), moment) * (1 - 2 * moment.side)
            advantage, later = self.policy.memory * advantage + later - value, value
            found.insert(0, advantage * (1 - 2 * moment.side))
        return found

    def objective(self, rows, advantages):
        """What the learner climbs, with the advantages held still."""
        total, ends = 0.0, [*(each.first_choice for each in self.moments[1:]), self.policy.choice_count]
        for moment, end, advantage in zip(self.moments, ends, advantages, strict=True):
            total += advantage * self.value(rows, moment)
            for choice in self.policy.choices[moment.first_choice : end]:
                places = [p for p in range(choice.first, choice.end) if self.policy.options[p].score > OUT]
                if choice.chosen >= 0 and len(places) > 1:
                    options = [self.policy.options[place] for place in places]
                    priors = np.array([each.prior for each in options]) / 1.2
                    logits = priors + np.array([self.rating(rows, moment, choice, each) for each in options]) / 1.2
                    logs, magnet = logits - np.logaddexp.reduce(logits), pull.MAGNET * priors
                    total += advantage * logs[places.index(choice.chosen)] - 0.05 * np.exp(logs) @ (logs - magnet)
        return total


def test_the_gradient_agrees_with_finite_differences():
    from skirmish.engine.commanders.consequences.points import reward

    battle = Recorded(load("plunder", {"rounds": 3}))
    call = battle.runner.call
    advantages, rows = battle.advantages(reward(call.game, call.state, call.planner)), battle.rows.astype(float)
    parts = [[row for _, row in weights.named_rows(head)] for head in range(len(n.HEADS))]
    for part in [*parts, list(range(n.FIRST_SLOT + n.SLOT, len(rows)))]:
        step = np.zeros_like(rows)
        step[part] = battle.gradient[part] * np.random.default_rng(2).uniform(0, 2, (len(part), n.WIDTH))
        step *= 1e-5 / np.linalg.norm(step)
        slope = (battle.objective(rows + step, advantages) - battle.objective(rows - step, advantages)) / 2
        assert slope == pytest.approx((battle.gradient * step).sum(), rel=0.02)


def test_the_optimiser_climbs_a_narrow_ridge():
    random = np.random.default_rng(1)
    mixing, goal = random.normal(size=(12, 12)) * np.geomspace(1, 0.03, 12), random.normal(size=(12, 4))
    optimiser, place = Soap((12, 4)), np.zeros((12, 4))
    for _ in range(400):
        place += 0.03 * optimiser.direction(mixing @ mixing.T @ (goal - place))
    assert np.abs(mixing.T @ (goal - place)).max() < 0.03 * np.abs(mixing.T @ goal).max()


def test_products_do_not_depend_on_the_order_of_their_sums():
    first, second = (_rounded(each) for each in np.random.default_rng(1).normal(size=(2, 130, 130)))
    assert (first @ second == first[:, ::-1] @ second[::-1]).all()


def test_a_fit_repeats_from_its_seed(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "TABLES", 3)
    monkeypatch.setattr(fit, "VISITS", 1)
    for name in "ab":
        fit.fit(weights.stock(), evolve(fit.RECIPE, steps=6, warm_up=1, rate=0.1), 1, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != weights.STOCK.read_bytes()


def test_a_battle_too_long_for_the_record_is_learned_from_in_parts():
    table = load("benchmark", {"*.*.wounds": 90, "rounds": 90})
    learner, runner = Learner(weights.stock(), 1, fit.RECIPE), Runner(table)
    outcome = learner.practise(runner, 1, range(1), gradient := learner.new_gradient(), new_record())
    assert outcome["activations"] > 400 and np.isfinite(gradient).all() and gradient.any()


def test_the_veteran_is_legal_on_the_whole_of_its_source():
    for seed in range(60):
        runner = Runner(generated_practice.any_scenario(seed))
        assert runner.play(seed, 0, 5)["ending"].all() and not runner.take_illegal_proposals(), seed
