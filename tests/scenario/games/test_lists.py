"""Lists within limits, against brute force."""

import itertools
from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmish.scenario.games.lists import Lists, Quota, army_of

UNITS = 4
QUOTAS = st.builds(
    lambda members, least, spare: Quota(
        frozenset(members), least, None if spare is None else least + spare, str(members)
    ),
    st.sets(st.integers(0, UNITS - 1)),
    st.integers(0, 3),
    st.none() | st.integers(0, 3),
)


@settings(max_examples=200)
@given(st.lists(st.integers(2, 9), min_size=UNITS, max_size=UNITS), st.integers(1, 20), st.lists(QUOTAS, max_size=3))
def test_no_list_breaks_a_limit_and_none_is_missed(costs, budget, quotas):
    def is_legal(copies):
        counts = [(sum(copies[unit] for unit in each.members), each) for each in quotas]
        within = all(each.least <= n <= (99 if each.most is None else each.most) for n, each in counts)
        return any(copies) and within and np.dot(copies, costs) <= budget

    legal = set(filter(is_legal, itertools.product(*(range(budget // cost + 1) for cost in costs))))
    lists, random = Lists({0: 0, 1: 0, 2: 1, 3: 2}, costs, budget, quotas), Random(1)
    assert bool(lists.conflict()) == (not legal)
    if not legal:
        return
    assert lists.most == {unit: most for unit in range(UNITS) if (most := max(each[unit] for each in legal))}
    full = [c for c in legal if not any(tuple(np.add(c, more)) in legal for more in np.eye(UNITS, dtype=int))]
    assert sorted(lists.every_full(5000)) == sorted(army_of(dict(enumerate(each))) for each in full)
    drawn = [lists.drawn(random, narrow) for narrow in (True, False) * 4]
    made = [*drawn, *(lists.near(army, random) for army in drawn * 3), *(lists.all_of(u, random) for u in lists.most)]
    made.append(lists.nearest({unit: random.randint(0, 4) for unit in range(UNITS)}, 3))
    assert set(made) <= {army_of(dict(enumerate(each))) for each in legal}


def test_a_conflict_names_only_the_limits_that_clash():
    quotas = [
        Quota(frozenset({0}), 2, None, "Heroes"),
        Quota(frozenset({1}), 0, 5, "Dogs"),
        Quota(frozenset({0, 1}), 0, 1, "in all"),
    ]
    assert Lists({0: 0, 1: 1}, [10, 5], 100, quotas).conflict() == ["at least 2 Heroes", "at most 1 in all"]
    assert Lists({0: 0, 1: 1}, [10, 5], 15, quotas[:2]).conflict() == ["at least 2 Heroes", "a budget of 15"]
