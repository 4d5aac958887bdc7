"""The sprites that walk on two legs. All face right, with their feet at (50, 88). Magenta becomes the team's colour."""

from brush import INK, Brush

TEAM, TEAM_DARK = "#ff00ff", "#a800a8"
SKIN, STEEL, IRON, GOLD = "#f6c9a0", "#dfe6ec", "#7f8b97", "#f7c948"
WOOD, DARK_WOOD, LEATHER, CLOTH = "#b98046", "#7a5030", "#6b4a30", "#f3ead2"


def body(b: Brush, legs: str = LEATHER, wide: float = 13) -> None:
    b.stroke(legs, 8, 44, 70, 42, 84)
    b.stroke(legs, 8, 55, 70, 57, 84, 60, 84)
    b.polygon(TEAM, 52 - wide, 45, 48 + wide, 45, 51 + wide, 75, 49 - wide, 75)
    b.box(LEATHER, 50 - wide, 64, 50 + wide, 68, edge=0)


def robe(b: Brush, colour: str, trim: str, hem: float = 19) -> None:
    b.polygon(colour, 40, 44, 60, 44, 50 + hem, 87, 50 - hem, 87)
    b.polygon(trim, 49, 46, 55, 46, 59, 87, 48, 87, edge=0)


def head(b: Brush, x: float = 51, y: float = 34, radius: float = 12.5) -> None:
    b.oval(SKIN, x, y, radius)
    for eye in (0.15, 0.62):
        b.oval(INK, x + radius * eye, y + radius * 0.17, 1.4, 2.1, edge=0)


def sword(b: Brush, x: float, y: float, length: float) -> None:
    b.polygon("#f5f9ff", x - 3, y, x + 4, y - length + 5, x + 9, y - length, x + 11, y - length + 7, x + 4, y + 1)
    b.stroke(GOLD, 3.5, x - 6, y, x + 7, y + 3)
    b.oval(SKIN, x - 1, y + 6, 4)


def archer(b: Brush) -> None:
    b.stroke(CLOTH, 5, 29, 36, 33, 44)
    b.stroke(WOOD, 9, 33, 46, 38, 62)
    body(b, wide=11)
    b.polygon("#4f9a45", 27, 22, 52, 18, 62, 26, 60, 46, 38, 46)
    head(b, 53, 35, 11)
    b.polygon("#4f9a45", 36, 24, 52, 18, 66, 29, 46, 29, 41, 38, edge=0.6)
    b.stroke(CLOTH, 1.2, 72, 23, 60, 53, 72, 83, edge=0.4)
    b.stroke("#e0a85a", 4.2, 72, 23, 80, 32, 85, 44, 86, 53, 85, 62, 80, 74, 72, 83)
    b.stroke(CLOTH, 2, 58, 53, 91, 53, edge=0.7)
    b.polygon(STEEL, 90, 49.5, 97, 53, 90, 56.5, edge=0.7)
    b.oval(SKIN, 59, 54, 4)


def swordman(b: Brush) -> None:
    body(b)
    head(b)
    b.polygon(STEEL, 37, 32, 39, 23, 51, 14, 63, 23, 65, 32)
    b.stroke(IRON, 3, 36, 31, 66, 31, edge=0.7)
    sword(b, 72, 56, 42)
    b.oval(WOOD, 34, 61, 14)
    b.oval(TEAM, 34, 61, 10, edge=0)
    b.oval(STEEL, 34, 61, 3.6, edge=0.6)


def armored_swordman(b: Brush) -> None:
    body(b, IRON, 16)
    b.box(STEEL, 36, 43, 65, 62, rounding=6)
    b.polygon(TEAM, 52, 20, 54, 8, 42, 5, 28, 14, 27, 26, 38, 17)
    b.box(STEEL, 38, 17, 64, 45, rounding=8)
    b.box(INK, 48, 28, 64, 32, edge=0)
    b.box(INK, 55, 30, 58, 41, edge=0)
    b.oval(STEEL, 66, 49, 7.5)
    sword(b, 77, 58, 52)
    b.polygon(GOLD, 16, 44, 47, 44, 47, 68, 31.5, 87, 16, 68)
    b.polygon(TEAM, 19, 47, 44, 47, 44, 67, 31.5, 82, 19, 67, edge=0)
    b.stroke(CLOTH, 3.5, 31.5, 52, 31.5, 74, 31.5, 60, 24, 60, 39, 60, edge=0)


def technician(b: Brush) -> None:
    b.box("#d08a3c", 22, 40, 40, 70, rounding=7)
    b.stroke(IRON, 4, 29, 40, 29, 31, 24, 29)
    body(b)
    b.box(WOOD, 47, 54, 62, 76, rounding=2, edge=0.6)
    head(b)
    b.polygon(GOLD, 38, 28, 42, 19, 58, 19, 63, 26, 71, 29)
    for x in (52, 61):
        b.oval("#9fe8ff", x, 35, 4)
    b.stroke(STEEL, 5.5, 68, 68, 79, 40)
    b.polygon(STEEL, 72, 38, 72, 27, 78, 22, 79, 33, 85, 34, 89, 25, 92, 33, 85, 44)
    b.oval(SKIN, 70, 62, 4.3)


def battlemage(b: Brush) -> None:
    robe(b, TEAM, GOLD)
    b.oval(IRON, 38, 48, 7, 5.5)
    head(b, y=37, radius=11.5)
    b.polygon(TEAM_DARK, 38, 28, 42, 14, 31, 5, 52, 9, 63, 28)
    b.oval(TEAM_DARK, 50, 28, 21, 4)
    b.stroke(TEAM, 8, 58, 52, 72, 58)
    b.polygon("#ff8a1f", 71, 48, 73, 34, 78, 39, 83, 22, 88, 37, 92, 33, 92, 49, 82, 57)
    b.oval("#ffe873", 82, 47, 6, 7.5, edge=0)


def initiate(b: Brush) -> None:
    robe(b, CLOTH, TEAM, 15)
    b.polygon(TEAM, 36, 46, 64, 46, 66, 62, 50, 68, 34, 62)
    b.oval(TEAM, 49, 37, 15)
    head(b, 53, 39, 9.5)
    b.box(DARK_WOOD, 62, 55, 80, 68, rounding=2)
    b.box(CLOTH, 64, 56, 78, 60, edge=0)
    b.glow("#b9ff8a", 74, 44, 5)


def archmage(b: Brush) -> None:
    b.polygon(TEAM_DARK, 38, 42, 28, 33, 30, 52, 17, 86, 50, 86)
    robe(b, TEAM, CLOTH, 20)
    head(b, y=33, radius=11.5)
    b.polygon("#ffffff", 43, 39, 53, 41, 63, 39, 62, 52, 54, 68, 45, 53)
    b.polygon(GOLD, 39, 27, 36, 9, 45, 17, 51, 4, 57, 17, 66, 9, 63, 27)
    b.stroke(GOLD, 3.6, 79, 87, 81, 26)
    b.glow("#5fe3ff", 81, 19, 10)
    b.oval(SKIN, 79, 56, 4.2)


def daemon(b: Brush) -> None:
    hide = "#b8483c"
    b.polygon(TEAM, 42, 48, 26, 18, 6, 32, 8, 58, 17, 48, 23, 62, 30, 53, 38, 66)
    b.stroke(hide, 4, 40, 72, 26, 80, 17, 74)
    b.stroke("#7d2f28", 9, 44, 70, 39, 77, 42, 84)
    b.stroke("#7d2f28", 9, 56, 70, 61, 77, 59, 84)
    b.oval(hide, 51, 56, 16, 18)
    b.polygon(TEAM, 37, 65, 65, 65, 60, 78, 51, 74, 42, 78)
    b.polygon(CLOTH, 46, 32, 40, 20, 45, 7, 47, 19, 54, 26)
    b.polygon(CLOTH, 62, 26, 69, 19, 70, 7, 76, 21, 69, 33)
    b.oval(hide, 58, 37, 13, 12)
    b.polygon("#fff06a", 52, 33, 60, 37, 54, 39, edge=0.5)
    b.polygon("#fff06a", 70, 33, 63, 37, 68, 39, edge=0.5)
    for claw in (-7, 0, 7):
        b.stroke(CLOTH, 2.4, 78, 58, 88, 57 + claw, edge=0.8)
    b.stroke(hide, 8, 61, 55, 69, 61, 78, 58)


def soldier(b: Brush) -> None:
    olive = "#66744a"
    b.box(olive, 27, 46, 40, 67, rounding=4)
    body(b, olive)
    head(b)
    b.polygon(TEAM_DARK, 36, 36, 37, 24, 45, 18, 57, 18, 64, 24, 68, 31, 47, 31)
    b.stroke("#434a55", 3.6, 60, 54, 94, 52)
    b.polygon("#434a55", 46, 52, 78, 49, 78, 57, 70, 58, 71, 67, 65, 67, 63, 59, 47, 62)
    b.oval(SKIN, 77, 58, 3.8)
    b.oval(SKIN, 57, 60, 3.8)


def unknown(b: Brush) -> None:
    """A pawn, on whose round body the window writes the type's initials."""
    b.polygon(TEAM_DARK, 38, 60, 62, 60, 70, 86, 30, 86)
    b.oval(STEEL, 50, 43, 28)
    b.oval(TEAM, 50, 43, 24, edge=0)


PEOPLE = (archer, swordman, armored_swordman, technician, battlemage, initiate, archmage, daemon, soldier, unknown)
