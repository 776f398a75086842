"""Army lists and prices as sentences and tables."""

from skirmish.lab.reports.summaries import Part, Table, amount, costs_line
from skirmish.lab.rosters.armies import NEAR_THE_BEST, Armies
from skirmish.lab.rosters.circles import links
from skirmish.lab.rosters.counters import Beating
from skirmish.lab.rosters.pricing import Prices
from skirmish.lab.stats.verdicts import as_range, with_interval
from skirmish.limits import MOST_UNITS
from skirmish.scenario.games.mustering import spelled_out
from skirmish.words import count, listing, percent


def armies_heading(result: Armies) -> str:
    tried = f"{result.tried:,} tried"
    tried += f", of {count(result.choices, 'full list')}" if result.choices and result.tried <= result.choices else ""
    return (
        f"Lists of up to {amount(result.budget)} on {listing(result.tables, 'and')}: {tried}; "
        f"{count(result.battles, 'battle')}, seed {result.seed}"
    )


def armies_verdict(result: Armies) -> str:
    best, *rest = result.lists
    if result.choices == 1 and not rest:
        return f"The budget allows only one full list: {spelled_out(best.units)}."
    close = [str(number) for number, each in enumerate(rest, 2) if each.score.high >= best.score.low]
    tied = f" It is too close to tell from list {listing(close)}." if close else ""
    return f"The strongest list found is {spelled_out(best.units)}.{tied}"


def army_lists(result: Armies) -> list[Part]:
    rows = [
        [
            str(number),
            amount(each.cost),
            percent(each.score.value),
            as_range(each.score),
            percent(each.share, 0) if each.share else "-",
            spelled_out(each.units),
        ]
        for number, each in enumerate(result.lists, 1)
    ]
    enemies = listing(result.against, "and") if result.against else ""
    field = {
        0.0: "The field is these lists themselves, weighted to those that are hardest to beat, so 50% is a good score.",
        1.0: f"The field is {enemies}, as written.",
    }.get(result.against_share, f"Strong lists nearly always beat {enemies}, so they are half of the field themselves.")
    return [
        Table([["", "cost", "score", "95% interval", "of the field", "units"], *rows], ">>>>><"),
        field,
        *costs_line(result.against),
        f"The scores are from {count(result.confirmed_on, 'fresh battle')}, played after the lists were chosen."
        if result.confirmed_on
        else "No other list was left to play against, so the score says nothing.",
        *[f"A force may have only {MOST_UNITS} units, and it is that limit which ends the best list."]
        * (sum(result.lists[0].units.values()) == MOST_UNITS),
        *[f"{count(result.too_large, 'list')} found no room to deploy, and could not be tried."]
        * bool(result.too_large),
    ]


def bargains_and_duds(result: Armies) -> list[Part]:
    strong = sum(each.strong for each in result.lists)
    near = f"within {100 * NEAR_THE_BEST:.0f} percentage points"
    lines: list[Part] = [
        f"Lists 1 to {strong} are {near} of the best. Going by those:"
        if strong > 1
        else f"No other list is {near} of the best. Going by that one:",
        f"Bargains, taken nearly as often as allowed: {listing(result.bargains or ['none'], 'and')}.",
        f"Always taken, though no limit says so: {listing(result.always or ['none'], 'and')}.",
        f"Duds, never taken: {listing(result.duds or ['none'], 'and')}.",
    ]
    if result.too_dear:
        lines.append(f"In no legal list within the budget, so never tried: {listing(result.too_dear, 'and')}.")
    if result.bargains and len(result.duds) > 1:
        lines.append("A bargain crowds out fair units too. Raise its cost, or give it a `most`, and search again.")
    for circle in result.circles:
        wins = (
            f"{a + 1} beats {b + 1} ({percent(met.value, 0)})" for a, b in links(circle) if (met := result.scores[a][b])
        )
        lines.append(f"These lists beat each other in a circle, so none of them is safe: {listing(wins, 'and')}.")
    return lines


def head_to_head(result: Armies) -> list[Part]:
    """Empty if the lists never met."""
    if not (met := [each for row in result.scores for each in row if each]):
        return []
    margin = max(each.margin for each in met)
    rows = [
        [str(number), *(percent(each.value, 0) if each else "-" for each in row)]
        for number, row in enumerate(result.scores, 1)
    ]
    return [
        f"Each row's score against each column, within ±{100 * margin:.0f} percentage points:",
        Table([["", *(row[0] for row in rows)], *rows], ">" * (len(rows) + 1)),
    ]


def prices_heading(result: Prices) -> str:
    return (
        f"Fitted to {count(result.matchups, 'match-up')} of armies that cost about {result.budget:,.0f}; "
        f"{count(result.battles, 'battle')} in all, seed {result.seed}"
    )


def price_list(result: Prices) -> list[Part]:
    dearest = max(cost.value for cost in result.costs.values())
    places = (dearest < 50) + (dearest < 5)
    rows = [
        [name, amount(cost.value), f"{cost.low:z.{places}f} to {cost.high:z.{places}f}", amount(result.listed[name])]
        for name, cost in result.costs.items()
    ]
    totals = [[name, amount(fair), amount(listed)] for name, (fair, listed) in result.totals.items()]
    return [
        Table([["", "fair cost", "95% interval", "listed"], *rows], "<>>>"),
        Table([["Each roster as written", "total fair cost", "listed"], *totals], "<>>"),
    ]


def always_and_never(result: Prices) -> list[str]:
    kinds = {"all take": result.always, "never take": result.never}
    return [
        f"At about these costs, a roster's strongest lists {verb} {listing(names, 'and')}."
        for verb, names in kinds.items()
        if names
    ]


def price_fit(result: Prices) -> list[str]:
    rival = "The listed costs" if None not in result.listed.values() and any(result.listed.values()) else "Equal costs"
    unseen = f"{count(result.unseen, 'match-up')} that the fit did not see"
    tested = unseen if result.unseen else "the few match-ups there are"
    return [
        f"On {tested}, these costs miss the score by {100 * result.error:.1f} percentage points on average.",
        f"The dice alone would give {100 * result.noise:.1f}. {rival} miss by {100 * result.listed_error:.1f}.",
        f"An army that costs a tenth more than its enemy scores about {percent(result.ten_percent, 0)}.",
    ]


def unmendable(result: Prices) -> list[Part]:
    def row(label: str, each: Beating) -> list[str]:
        return [label, f"{each.winners} × {each.winner}", f"{each.losers} × {each.loser}", with_interval(each.score)]

    if not result.sought_counters:
        return ["None was looked for, as an army of one kind of unit would not be legal."]
    parts: list[Part] = []
    for reason, words in {
        "circle": "These beat each other in circles at equal cost, so a price that mends one match-up worsens another.",
        "outclassed": "In these, the loser still loses with twice as much to spend.",
    }.items():
        found = [each.beatings for each in result.unmendable if each.reason == reason]
        rows = [
            row("" if n else str(number), each) for number, own in enumerate(found, 1) for n, each in enumerate(own)
        ]
        parts += [words, Table([["", "winner", "loser", "score"], *rows], "><<>")] * bool(rows)
    return parts or ["None was found among armies of one kind of unit."]
