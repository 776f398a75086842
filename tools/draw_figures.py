"""Draw the figures in `assets/figures`: python3 tools/draw_figures.py"""

from pathlib import Path

import figure_parts as p
from figure_parts import (
    BONE,
    BRASS,
    CHITIN,
    FIRE,
    FUR,
    GLOW,
    GREEN,
    INK,
    IRON,
    LEATHER,
    MAIN,
    ROT,
    SHADE,
    SKIN,
    STEEL,
    TINT,
    WHITE,
    WOOD,
    arm,
    dot,
    limb,
    oval,
    person,
    placed,
    shape,
    stroke,
)

FOLDER = Path(__file__).resolve().parent.parent / "assets" / "figures"

_BOW = limb("46 12Q61 31 46 50", WOOD, 2.6) + stroke("46 12L38 31L46 50", WHITE, 1) + limb("36 31H60", WHITE, 1)
_EARS = shape("25 17L9 9L23 23", GREEN) + shape("37 14L49 7L39 20", GREEN)
_RIBS = "".join(limb(f"24 {y}Q30 {y + 2} 37 {y}", BONE, 1.6) for y in (29, 33, 37))

FOOT = {
    "swordsman": [
        person(shape("23 17Q24 5 31 5Q38 5 39 16", STEEL)),
        p.SWORD,
        arm("38 38 44 37"),
        oval(23, 37, 9.5, TINT),
        oval(23, 37, 2.8, STEEL),
    ],
    "spearman": [
        limb("45 60V12", WOOD, 2.2),
        shape("45 1L48 9L56 7V18L48 15H42", STEEL),
        person(p.KETTLE),
        arm("37 37 45 34"),
    ],
    "archer": [limb("20 20L25 38", LEATHER, 5), person(p.HOOD), _BOW, arm("40 31 52 31")],
    "crossbowman": [
        person(p.KETTLE),
        limb("28 35L58 33", WOOD, 3.6),
        limb("48 22Q60 33 49 45", STEEL, 2.4),
        stroke("48 22L41 34L49 45", WHITE, 1),
        arm("35 39 42 36"),
    ],
    "knight": [
        shape("24 26L10 56L30 52", SHADE),
        p.legs(STEEL),
        p.torso(),
        shape("23 10H39V25H23", STEEL),
        stroke("30 17H39M35 17v6", INK, 2),
        shape("31 10Q30 0 16 4Q22 6 24 11", MAIN),
        p.SWORD,
        arm("38 38 44 37", STEEL, STEEL),
        shape("15 29H31V40Q30 48 23 52Q16 48 15 40", WHITE),
        stroke("23 31V49M17 37H29", MAIN, 3.4),
    ],
    "wizard": [
        shape("25 25H36L44 60H16", MAIN),
        p.head(),
        shape("29 21H39L35 36", WHITE),
        shape("17 16L25 12L25 0L38 11L45 15", SHADE),
        limb("50 60V17", WOOD, 2.2),
        oval(50, 13, 5, GLOW),
        arm("40 37 49 34"),
    ],
    "rogue": [
        shape("26 24Q12 34 8 54L30 50", IRON),
        person(shape("21 26L20 10Q33 3 40 14Q30 12 31 21L39 21L36 27", IRON), trousers=IRON),
        shape("46 36L59 31L48 41", STEEL),
        arm("37 39 45 39"),
    ],
    "civilian": [
        limb("41 60L47 16", WOOD, 2),
        limb("42 5L42 15L52 16L54 6M48 4L47 16", STEEL, 1.6),
        person(shape("18 16L25 12Q31 5 37 12L44 16", "#e0c77c"), TINT, trousers=LEATHER),
        arm("36 38 44 36", TINT),
    ],
    "musketeer": [
        person(shape("24 15L23 2H38L37 13L43 16", "#23232a") + oval(35, 3, 2.4, TINT), trousers=WHITE),
        stroke("24 28L37 42M37 28L24 42", WHITE, 2.4),
        limb("30 43L52 17", WOOD, 3),
        limb("52 17L60 6", STEEL, 1.4),
        arm("35 39 41 32"),
    ],
    "officer": [
        person(shape("23 14L20 7H41L39 12L45 16", SHADE) + dot(36, 10, 1.8, BRASS)),
        stroke("24 27L37 41", BRASS, 2.4),
        limb("49 27v-4h9", IRON, 2.6),
        arm("40 30 49 28"),
    ],
    "cowboy": [
        person(
            shape("14 10Q19 14 24 12L25 3L31 5L37 3L38 12Q43 14 48 10Q46 18 31 16Q16 18 14 10", WOOD), trousers=LEATHER
        ),
        shape("26 25H38L33 32", WHITE),
        limb("47 35v-4h11", STEEL, 2.4),
        arm("37 37 46 36"),
    ],
    "rifleman": [shape("16 27H24V41H16", LEATHER), person(p.HELMET), p.RIFLE, arm("35 39 44 34")],
    "rocketeer": [
        person(p.HELMET),
        limb("9 29L50 22", "#68744a", 6),
        shape("49 17L62 20L51 27", STEEL),
        arm("37 36 42 28"),
    ],
    "sniper": [
        limb("26 48L17 57H9", SHADE, 5.5),
        limb("28 47L38 48V58", SHADE, 5.5),
        placed(p.torso() + p.head() + p.HOOD, -2, 8, 1),
        limb("24 38L62 34", IRON, 2.4),
        limb("37 31h9", GLOW, 2.4),
        limb("28 39L35 44L43 38", MAIN),
    ],
    "marine": [
        shape("13 20H25V40H13", IRON),
        p.legs(MAIN, 8),
        shape("20 25H41L39 45H22", MAIN),
        oval(32, 16, 8, WHITE),
        shape("31 13H41V19H33", GLOW),
        shape("33 32H58V39H47V43H33", IRON),
        oval(26, 29, 7.5, TINT),
    ],
    "robot": [
        p.legs(IRON, 3.6),
        shape("21 25H40L37 44H24", MAIN),
        limb("26 10V3", STEEL, 1.2),
        shape("23 9H40V23H23", STEEL),
        stroke("31 15H39", FIRE, 3),
        limb("28 29L34 37H54", STEEL, 3.6),
        dot(57, 37, 2.6, GLOW),
    ],
    "dwarf": [
        placed(person(shape("22 17Q23 6 31 6Q39 6 40 16", STEEL)), -1, 13, 0.8),
        shape("21 30H32L27 48", FIRE),
        limb("38 58L48 22", WOOD, 2.6),
        shape("48 24L59 17Q64 28 57 38L47 31L38 33Q36 24 42 16", STEEL),
        oval(41, 46, 2.8, SKIN),
    ],
    "orc": [
        p.legs(LEATHER, 6.5),
        shape("17 26Q30 17 41 27L39 46H21", MAIN),
        oval(36, 19, 8, GREEN),
        shape("30 16L22 10L29 22", GREEN),
        stroke("39 25v-4M43 24v-4", WHITE, 2),
        dot(39, 16, 1.4, "#c01818"),
        shape("48 38L49 12H61L58 32L52 33V39", STEEL),
        arm("38 41 49 40", GREEN, GREEN),
    ],
    "goblin": [
        placed(
            p.legs(GREEN, 4)
            + p.torso()
            + _EARS
            + oval(31, 18, 9, GREEN)
            + dot(35, 17, 1.8, "#c01818")
            + _BOW
            + arm("40 31 52 31", GREEN, GREEN),
            5,
            13,
            0.78,
        )
    ],
}

CREATURES = {
    "cavalry": [
        limb("12 35Q4 38 4 48", INK, 3),
        p.four_legs(WOOD),
        oval(28, 39, 17, WOOD, 8),
        shape("38 34L47 19L50 14L52 20L62 29L59 33L52 30L45 43", WOOD),
        dot(53, 24),
        shape("19 31H36V45H19", TINT),
        limb("14 34L60 6", WHITE, 1.6),
        p.rider(SKIN, shape("22 11Q28 0 34 10", STEEL)),
    ],
    "wolf-rider": [p.wolf(IRON), p.rider(GREEN, shape("24 10L14 5L23 15", GREEN)), limb("33 26L47 8", STEEL, 2.4)],
    "wolf": [p.wolf(), shape("22 31H36L35 46H23", MAIN), limb("42 31L44 43", MAIN, 3)],
    "rat": [
        limb("14 52Q0 50 6 36", "#e3a1a6", 2),
        limb("22 53v6h4M40 53v6h4", "#e3a1a6", 2),
        shape("11 54Q12 32 34 35Q48 38 61 50Q44 58 11 54", "#7a6552"),
        shape("20 38Q27 33 34 35L34 55H21", MAIN),
        oval(44, 37, 4.6, "#e3a1a6"),
        dot(51, 46, 1.6, FIRE),
    ],
    "spider": [
        *(
            limb(way, CHITIN, 2.4)
            for way in ("32 44L12 30L2 58", "32 46L20 40L15 60", "36 46L47 36L49 60", "36 44L54 26L62 56")
        ),
        oval(22, 38, 13, MAIN, 11),
        stroke("15 38H29M22 31V45", TINT, 3),
        oval(40, 45, 7.5, CHITIN),
        dot(44, 43, 1.7, FIRE),
        dot(40, 42, 1.4, FIRE),
    ],
    "bat": [
        shape("30 30L14 10L1 30Q9 26 11 35Q18 29 22 39L30 38", MAIN),
        shape("34 30L50 10L63 30Q55 26 53 35Q46 29 42 39L34 38", MAIN),
        oval(32, 36, 5.5, CHITIN, 10),
        shape("27 28L26 15L32 21L39 15L38 28Q33 32 27 28", CHITIN),
        dot(35, 25, 1.5, FIRE),
        dot(31, 25, 1.5, FIRE),
    ],
    "griffon": [
        limb("13 40Q3 42 4 30", BRASS, 2),
        p.four_legs(BRASS),
        oval(29, 41, 17, BRASS, 8),
        shape("38 38L42 21Q50 13 55 22L49 43", WHITE),
        shape("54 20Q63 22 61 30L53 27", FIRE),
        dot(50, 22),
        shape("37 38Q38 14 8 3L12 14L6 15L15 24L10 27L24 39", MAIN),
    ],
    "troll": [
        limb("23 44L19 57h4M35 44L39 57h4", "#7e9488", 8),
        shape("11 30Q14 8 35 12Q47 20 43 46H16", "#93aa9c"),
        shape("15 39H44L40 52L29 48L18 52", MAIN),
        stroke("20 15L40 40", MAIN, 5),
        oval(42, 18, 7.5, "#93aa9c"),
        dot(45, 15.5, 1.4),
        stroke("44 25v-4M48 24v-4", WHITE, 2),
        shape("47 46L52 14Q58 5 63 15L52 47", WOOD),
        limb("24 25L30 39L48 42", "#93aa9c", 7),
    ],
    "dragon": [
        limb("20 47Q4 56 3 40", MAIN, 4),
        limb("23 48L20 58h5M37 48L40 58h5", SHADE, 5),
        oval(29, 44, 15, MAIN, 9),
        limb("39 42Q48 36 46 22", MAIN, 7),
        shape("41 20L38 9L46 14L52 14L62 20L53 22L59 27L45 26", MAIN),
        dot(50, 18, 1.5, FIRE),
        shape("32 39L30 4L3 16Q13 17 10 27Q19 25 19 37", TINT),
    ],
    "zombie": [
        limb("27 44L21 51L17 58M32 44L35 58h3", IRON, 5),
        limb("34 28L55 26", ROT, 3.6),
        shape("26 25Q33 22 40 27L37 47L33 42L29 48L26 43L21 46", MAIN),
        oval(38, 18, 7.5, ROT),
        dot(42, 17, 1.8, "#c01818"),
        stroke("39 23h5", INK, 1.4),
        limb("32 30L56 34l2 3", ROT, 3.8),
    ],
    "skeleton": [
        p.legs(BONE, 2.6),
        limb("30 24V44", BONE, 2.6),
        _RIBS,
        shape("23 41H38L36 50H24", MAIN),
        oval(31, 16, 8, BONE),
        dot(34.5, 15, 2.3),
        dot(29, 15, 2.1),
        stroke("29 22h7", INK, 1.4),
        p.SWORD,
        limb("35 28L39 37H45", BONE, 2.2),
        oval(19, 35, 7.5, MAIN),
    ],
    "ghost": [
        shape("20 20Q22 5 34 6Q45 8 44 24L58 30L43 35Q44 48 36 56L31 49L23 58L20 49L8 54Q20 40 20 20", WHITE),
        shape("20 23L44 24L42 32L19 32", MAIN),
        dot(38, 16, 2.4),
        dot(31, 16, 2.4),
    ],
    "alien": [
        limb("22 40Q4 44 6 22", CHITIN, 2.8),
        shape("6 14L10 25H2", TINT),
        limb("25 41L33 48L24 58h5M31 41L41 48L37 58h5", CHITIN, 3.2),
        shape("18 41Q22 24 40 27L42 36Q32 46 18 41", MAIN),
        shape("28 15Q48 9 58 27L52 31L41 28Q34 22 28 15", CHITIN),
        stroke("36 16Q48 16 53 24", TINT, 2.2),
        limb("38 35L48 40L57 36", BONE, 2.2),
    ],
    "alien-queen": [
        *(limb(way, CHITIN, 3) for way in ("26 46L12 47L7 59", "30 46L25 59", "36 45L43 50L42 59")),
        oval(17, 38, 15, MAIN, 11),
        stroke("10 30v16M17 28v20M24 30v16", TINT, 2),
        limb("31 42L39 22", CHITIN, 9),
        shape("38 22L22 14L31 12L25 2L37 7L39 1L46 10L57 19L52 24", MAIN),
        dot(49, 17, 1.6, GLOW),
        limb("38 29L52 28L61 40M36 36L50 38L55 49", BONE, 2.6),
    ],
    "wasp": [
        shape("32 30Q10 2 6 14Q12 28 32 30", "#d7f4f6"),
        shape("34 29Q34 0 46 5Q48 18 34 29", "#d7f4f6"),
        shape("12 46L7 58L19 50", BONE),
        oval(21, 42, 12, MAIN, 8.5),
        stroke("17 35v14M24 34v16", INK, 2.6),
        limb("36 38L38 50M40 37L47 47", CHITIN, 1.8),
        oval(37, 33, 7, CHITIN),
        oval(48, 31, 5.5, MAIN),
        dot(50, 30, 2.4, GLOW),
    ],
}

MACHINES = {
    "truck": [
        shape("2 22Q2 17 8 17H39V42H2", TINT),
        stroke("14 18V41M27 18V41", MAIN, 1.6),
        shape("2 41H41V25H52L57 36L62 38V51H2", MAIN),
        shape("44 28H50L53 36H44", GLOW),
        p.wheels(13, 50),
    ],
    "wagon": [
        shape("6 38Q2 14 18 14H44Q58 14 54 38", TINT),
        stroke("21 15V37M40 15V37", MAIN, 1.6),
        limb("54 44L63 48", WOOD, 2.4),
        shape("4 36H56V47H4", MAIN),
        p.cartwheel(15, 51, 9),
        p.cartwheel(45, 51, 9),
    ],
    "technical": [
        limb("18 40V26", IRON, 2.6),
        limb("9 26L42 17", IRON, 3),
        shape("2 38H29L31 28H44L50 37L62 40V51H2", MAIN),
        shape("34 31H43L46 37H33", GLOW),
        p.wheels(14, 50),
    ],
    "armoured-car": [
        limb("36 25H58", IRON, 2.6),
        shape("19 33L22 20H36L41 33", TINT),
        shape("2 38L10 31H46L62 41L58 50H4", MAIN),
        stroke("44 36h6", INK, 2),
        p.wheels(13, 30, 50),
    ],
    "tank": [
        limb("38 27H62", IRON, 3.4),
        shape("15 35L18 22Q29 16 41 23L43 35", TINT),
        shape("4 34H52L60 44H2", MAIN),
        limb("9 51H54", "#26282d", 13),
        p.wheels(10, 21, 32, 43, 53, y=51, radius=4.6),
    ],
    "mech": [
        limb("26 33L15 44L22 57h-6h12M35 33L32 45L41 57h-3h11", IRON, 5),
        shape("11 5H26V15H11", STEEL),
        shape("15 14H41L50 24L43 35H18", MAIN),
        shape("37 18H42L46 25H37", GLOW),
        limb("28 29H60M28 33H57", IRON, 2.4),
        oval(27, 27, 6.5, TINT),
    ],
    "cannon": [
        limb("30 44L4 58", MAIN, 5.5),
        shape("15 35Q11 43 19 45L61 29L58 21", BRASS),
        shape("22 38H38V50H22", MAIN),
        p.cartwheel(33, 47, 12),
    ],
    "machine-gun": [
        limb("44 44L36 58M44 44L54 58", IRON, 2),
        limb("18 50L12 58H4M20 50L28 52V58", SHADE, 5),
        placed(p.torso() + p.head() + p.HELMET, -10, 10, 0.95),
        limb("30 40H62", IRON, 2.6),
        limb("32 40H48", IRON, 6.5),
        stroke("40 44q-2 8 4 11", BRASS, 3),
        limb("19 39L26 45L32 42", MAIN, 4),
    ],
    "mortar": [
        limb("14 50L9 58H3M16 50L23 52V58", SHADE, 5),
        placed(p.torso() + p.head() + p.HELMET, -13, 11, 0.92),
        limb("49 36L58 58", STEEL, 2),
        limb("36 55L53 22", IRON, 7),
        limb("29 59H44", IRON, 2.6),
        limb("15 39L28 38", MAIN, 4),
        oval(31, 35, 3, BRASS, 5),
    ],
    "catapult": [
        limb("40 48L10 16", WOOD, 3.4),
        oval(10, 13, 6.5, FUR),
        limb("28 48L42 24L54 48", MAIN, 4),
        limb("5 49H60", MAIN, 5),
        p.cartwheel(14, 53, 7),
        p.cartwheel(50, 53, 7),
    ],
}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, parts in (FOOT | CREATURES | MACHINES).items():
        body = "".join(parts).replace("><", ">\n<")
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -2 68 68" width="68" height="68">\n{body}\n</svg>\n'
        (FOLDER / f"{name}.svg").write_text(svg, encoding="utf-8")
