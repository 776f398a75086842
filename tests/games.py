"""A small game, written into a folder."""

import csv
import io

import openpyxl

GUARD = """name,option,weapon,count,most,cost,move,attack,range,melee,defence,wounds,slot,replaces,keywords,takes
Captain,,,1,,30,6,,,4,2,3,,,Leader,
,,Pistol,,,,,3,8,,,,,,,
,Plate,,,,5,-1,,,,+1,,,,,
,Rifle,Rifle,,,4,,4,24,,,,hands,Pistol,,
,Axe,,,,3,,,,2,,,hands,,,
Pike,,,3,,20,6,,,3,2,2,,,,
Scout,,,1,2,10,8,,,2,1,1,,,,
"""
ORCS = """name,count,most,cost,melee,defence,wounds,keywords
Boss,1,,30,5,2,3,Leader
Shaman,0,,25,2,2,3,Leader
Brute,1,1,30,4,2,3,
Grunt,2,,20,3,2,2,
"""
ELVES = (
    "name,count,cost,attack,range,melee,defence,wounds,keywords\nLord,1,40,3,12,4,2,3,Leader\nArcher,3,20,3,12,2,2,2,\n"
)
FIELD = """name = "Field"
rounds = 3
table = { width = 16, depth = 14 }
[[forces]]
name = "South"
[[forces]]
name = "North"
"""
RAID = """name = "Raid"
rounds = 3
table = { width = 16, depth = 14 }
objectives = [{ name = "Gate", at = [8, 9], force = "Raider" }]
[[forces]]
name = "Raider"
[[forces]]
name = "Keeper"
budget = 70
points = 0.5
units = [{ name = "Brute", move = 1 }, { name = "Scout", count = 0 }]
"""
GAME = """name = "Border"
budget = 100
factions = ["book.xlsx"]
missions = ["field.toml", "raid.toml"]
limits = [{ keyword = "Leader", least = 1, most = 1 }]
"""


def write_sheet(path, name, text):
    """Put CSV text in a workbook's sheet, with its numbers as numbers."""
    book = openpyxl.load_workbook(path) if path.exists() else openpyxl.Workbook()
    for stale in {name, "Sheet"} & set(book.sheetnames):
        del book[stale]
    sheet = book.create_sheet(name)
    for row in csv.reader(io.StringIO(text)):
        sheet.append([int(cell) if cell.lstrip("+-").isdigit() else cell or None for cell in row])
    book.save(path)


def write_game(folder, more="", **sheets):
    for name, text in ({"Guard": GUARD, "Orcs": ORCS} | sheets).items():
        write_sheet(folder / "book.xlsx", name, text)
    for name, text in {"field": FIELD, "raid": RAID, "game": GAME + more}.items():
        (folder / f"{name}.toml").write_text(text)
    return folder / "game.toml"
