"""The pens and the body parts that `draw_figures.py` builds from. A figure faces right, in a square of 64."""

MAIN, SHADE, TINT = "#ff00ff", "#800080", "#ff80ff"  # the tabletop puts the force's colours in their place
INK, WHITE, STEEL, IRON, BRASS = "#15151a", "#f4f1e8", "#cdd3db", "#4b5059", "#d2a845"
SKIN, WOOD, LEATHER, FUR, BONE = "#eebf96", "#a26d38", "#5f422a", "#8d8f96", "#ebe5cf"
GREEN, ROT, CHITIN, GLOW, FIRE = "#79ad45", "#b4c2a4", "#3b3148", "#7df3ff", "#ff7a29"

_EDGE = f'stroke="{INK}" stroke-width="1.6" stroke-linejoin="round"'


def shape(outline: str, fill: str) -> str:
    return f'<path d="M{outline}Z" fill="{fill}" {_EDGE}/>'


def oval(x: float, y: float, across: float, fill: str, down: float = 0) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{across}" ry="{down or across}" fill="{fill}" {_EDGE}/>'


def dot(x: float, y: float, radius: float = 1.3, fill: str = INK) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'


def stroke(way: str, colour: str, width: float) -> str:
    ends = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="M{way}" {ends} stroke="{colour}" stroke-width="{width:g}"/>'


def limb(way: str, colour: str, width: float = 4.5) -> str:
    return stroke(way, INK, width + 2.8) + stroke(way, colour, width)


def placed(parts: str, x: float, y: float, scale: float) -> str:
    return f'<g transform="translate({x} {y}) scale({scale})">{parts}</g>'


def legs(colour: str = SHADE, width: float = 5.5) -> str:
    return limb("28 44L24 58h2", colour, width) + limb("33 44L37 50L36 58h3", colour, width)


def torso(colour: str = MAIN) -> str:
    return shape("23 27Q30 23 38 27L39 46H22", colour) + stroke("23 41H38", LEATHER, 2.4)


def head(colour: str = SKIN) -> str:
    return oval(31, 18, 7.5, colour) + dot(35, 18.5)


def arm(to: str, colour: str = MAIN, hand: str = SKIN) -> str:
    x, y = map(float, to.split()[-2:])
    return limb(f"29 30L{to}", colour) + oval(x, y, 2.6, hand)


def person(hat: str, cloth: str = MAIN, skin: str = SKIN, trousers: str = SHADE) -> str:
    return legs(trousers) + torso(cloth) + head(skin) + hat


def wheels(*places: float, y: float = 52, radius: float = 7) -> str:
    return "".join(oval(x, y, radius, "#26282d") + oval(x, y, radius * 0.42, STEEL) for x in places)


def cartwheel(x: float, y: float, radius: float) -> str:
    spokes = f"{x - radius} {y}h{2 * radius}M{x} {y - radius}v{2 * radius}"
    return oval(x, y, radius, WOOD) + oval(x, y, radius - 3, LEATHER) + stroke(spokes, WOOD, 2.4) + oval(x, y, 2, IRON)


def four_legs(colour: str, width: float = 3.6) -> str:
    ways = ("17 43L10 50L8 58", "22 44L22 51L19 58", "39 44L42 58", "43 42L52 48L51 55")
    return "".join(limb(way, colour, width) for way in ways)


def wolf(colour: str = FUR) -> str:
    body = limb("14 38Q6 38 3 30", colour) + four_legs(colour) + oval(29, 39, 18, colour, 8.5)
    return body + shape("41 34L44 22L49 28L54 29L62 35L60 38L53 38L58 42L46 43", colour) + dot(52, 32, 1.5, FIRE)


def rider(skin: str, hat: str) -> str:
    upper = shape("23 19Q28 16 33 19L34 34H22", MAIN) + limb("28 33L32 39L30 45", SHADE, 4)
    return upper + oval(28, 11.5, 5.6, skin) + dot(31, 12, 1.1) + hat


HELMET = shape("21 17Q22 7 31 7Q40 7 41 16", SHADE)
KETTLE = shape("19 16L24 13Q31 3 38 13L43 16", STEEL)
HOOD = shape("21 25L17 12L26 8Q36 6 39 15Q30 13 29 25", SHADE)
RIFLE = limb("25 37L35 34", WOOD, 4) + limb("35 34L57 30", IRON, 2.6) + limb("39 35v4", IRON, 2.4)
SWORD = shape("43 33L51 6L56 3L56 9L47 34", STEEL) + limb("40 32L50 36", BRASS, 2)
