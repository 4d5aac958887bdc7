"""Our font, which borrows from the system's for letters that it lacks, such as Chinese, Japanese and Arabic ones."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import pygame
from pygame import Font, Surface

LIKELY = (
    *("microsoftyahei", "yugothic", "malgungothic", "segoeui"),  # Windows
    *("pingfangsc", "hiraginosans", "applesdgothicneo", "geezapro", "arialunicodems"),  # macOS
    *("notosanscjksc", "droidsansfallback", "notosansarabic", "dejavusans"),  # Linux
)
"""The system fonts to try before all the others."""
SCRIPTS = {"AL": "Arab", "R": "Hebr"}
"""By Unicode's bidirectional class, those that run from right to left."""
NO_LETTER = "\ufdd0"
"""No font has this, so it is drawn as the font's empty box."""
Lender = tuple[str, str]
"""A font's file, and the script if it runs from right to left."""


def _own_file(bold: bool) -> str:
    return str(files("pygame_gui.data") / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf")


@lru_cache(maxsize=32)
def _opened(file: str, script: str, size: int) -> Font:
    font = Font(file, size)
    if script:
        font.set_script(script)
        font.set_direction(pygame.DIRECTION_RTL)
    return font


def _has(file: str, letter: str) -> bool:
    """SDL does not say, so the letter's picture is compared with the box."""
    try:
        drawn, box = (_opened(file, "", 16).render(each, True, "white") for each in (letter, NO_LETTER))
    except (pygame.error, OSError):
        return False
    return pygame.image.tobytes(drawn, "RGBA") != pygame.image.tobytes(box, "RGBA")


@cache
def lender_of(letter: str) -> Lender | None:
    """None if our font has the letter, or nobody has."""
    if letter.isascii() or unicodedata.category(letter)[0] in "CZ" or _has(_own_file(False), letter):
        return None
    paths = filter(None, map(pygame.font.match_font, dict.fromkeys([*LIKELY, *pygame.font.get_fonts()])))
    script = SCRIPTS.get(unicodedata.bidirectional(letter), "")
    return next(((path, script) for path in paths if _has(path, letter)), None)


def _borrows(text: str) -> bool:
    return not text.isascii() and any(map(lender_of, text))


class Face(Font):
    """It draws any text, even one of no width, which SDL refuses."""

    def __init__(self, size: int, bold: bool) -> None:
        super().__init__(_own_file(bold), size)

    def size(self, text: Any) -> tuple[int, int]:  # type: ignore[override]
        text = text.replace("\0", " ")
        if _borrows(text):
            return sum(Font.size(font, run)[0] for font, run in self._runs(text)), self.get_height()
        return super().size(text)

    def render(self, text: Any, antialias: bool, color: Any, bgcolor: Any = None, wraplength: int = 0) -> Surface:
        text = text.replace("\0", " ")
        if not _borrows(text):
            return super().render(text if self.size(text)[0] else " ", antialias, color, bgcolor, wraplength)
        lines = self._wrapped(text, wraplength or math.inf)
        width = max(self.size(line)[0] for line in lines)
        picture = Surface((width, self.get_linesize() * len(lines)), pygame.SRCALPHA)
        for row, line in enumerate(lines):
            x, baseline = 0, row * self.get_linesize() + self.get_ascent()
            for font, run in self._runs(line):
                if step := Font.size(font, run)[0]:
                    picture.blit(Font.render(font, run, antialias, color), (x, baseline - font.get_ascent()))
                    x += step
        return picture

    def _runs(self, line: str) -> list[tuple[Font, str]]:
        """Stretches in one font. Words that run from right to left share theirs, to come in the right order."""
        runs: list[tuple[Lender | None, str]] = []
        for letter in line:
            lender = lender_of(letter)
            if len(runs) > 1 and lender and lender == runs[-2][0] and runs[-1][1].isspace():
                letter = runs.pop()[1] + letter
            if runs and (lender == runs[-1][0] or unicodedata.combining(letter[0])):
                lender, before = runs.pop()
                letter = before + letter
            runs.append((lender, letter))
        return [(_opened(*lender, self.point_size) if lender else self, run) for lender, run in runs]

    def _wrapped(self, text: str, width: float) -> list[str]:
        """Lines break after a space, or after any Chinese or Japanese character."""
        lines = []
        for paragraph in text.split("\n"):
            lines.append("")
            for word in re.split(r"(?<=[ \u2e80-\u9fff])", paragraph):
                if lines[-1] and self.size(lines[-1] + word.rstrip())[0] > width:
                    lines.append("")
                lines[-1] += word
        return lines
