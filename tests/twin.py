"""The dice rules at their plainest, with lists, as a check on the kernels' bit tricks."""


def cancel(attack, defence, armour=0):
    return sorted(face for face in attack if face not in defence and face > armour)


def line_up(wounds, order):
    living = [miniature for miniature, left in enumerate(wounds) if left]
    if order == "wounded-first":
        return sorted(living, key=lambda miniature: wounds[miniature])
    if order == "healthiest-first":
        return sorted(living, key=lambda miniature: -wounds[miniature])
    return living if order == "listed" else [miniature for miniature in order if wounds[miniature]]


def allocate(hit_pool, wounds, line, roll, damage=1):
    """Take hits off `wounds`. Returns (miniature, dice, hits, wounds left) for each roll."""
    pool, rolls = list(hit_pool), []
    for miniature in line:
        if not pool:
            break
        dice, hits = roll(), 0
        for face in dice:
            if face in pool:
                pool.remove(face)
                hits += 1
        wounds[miniature] = max(0, wounds[miniature] - hits * damage)
        rolls.append((miniature, tuple(sorted(dice)), hits, wounds[miniature]))
    return rolls
