"""Colours, fonts and sizes. Lengths are written for a 1280x720 window and pass through `px`."""

import tomllib
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from typing import Any, ParamSpec

import pygame

from sandbox.app.kit.fonts import Face
from sandbox.content.shipped import ASSETS

Colour = pygame.typing.ColorLike
Arguments = ParamSpec("Arguments")
MAX_CACHED = 16

_THEME = tomllib.loads((ASSETS / "theme.toml").read_text(encoding="utf-8"))
TEAM_COLOURS = tuple(pygame.Color(colour) for colour in _THEME["teams"])
TEAM_NAMES = ("Blue", "Red", "Yellow", "White", "Teal", "Violet", "Pink", "Black")
_COLOURS = {name: pygame.Color(colour) for name, colour in _THEME["colours"].items()}
VOID, PANEL, WELL, RAISED, HOVER, LINE = (
    _COLOURS[name] for name in ("void", "panel", "well", "raised", "hover", "line")
)
TEXT, MUTED, FAINT, ACCENT, ON_ACCENT = (_COLOURS[name] for name in ("text", "muted", "faint", "accent", "on_accent"))
GOOD, BAD, DANGER, SAFETY, SELECTED = (_COLOURS[name] for name in ("good", "bad", "danger", "safety", "selected"))

STYLES = {
    "tiny": (10, True),
    "small": (12, False),
    "label": (12, True),
    "body": (13, False),
    "bold": (13, True),
    "title": (18, True),
    "banner": (32, True),
}
"""Text style to point size and boldness."""

_scale = 1.0


def set_scale(scale: float) -> None:
    global _scale
    _scale = scale


def scale() -> float:
    return _scale


def cached(draw: Callable[Arguments, pygame.Surface]) -> Callable[Arguments, pygame.Surface]:
    """Keep what a function draws, for as long as the scale stays. Its arguments are told apart by their `repr`."""
    kept: dict[str, pygame.Surface] = {}

    @wraps(draw)
    def remembered(*arguments: Arguments.args, **options: Arguments.kwargs) -> pygame.Surface:
        key = repr((_scale, arguments, options))
        kept[key] = kept.pop(key) if key in kept else draw(*arguments, **options)
        if len(kept) > MAX_CACHED:
            del kept[next(iter(kept))]
        return kept[key]

    return remembered


def px(length: float) -> int:
    return max(1, round(length * _scale)) if length else 0


@cache
def font_of_size(size: int, bold: bool) -> pygame.Font:
    return Face(size, bold)


def font(style: str = "body") -> pygame.Font:
    size, bold = STYLES[style]
    return font_of_size(px(size), bold)


def text(words: str, style: str = "body", colour: Colour = TEXT, wrap: int = 0) -> pygame.Surface:
    """`words` exactly as typed, wrapped at `wrap` pixels if that is given. The surface is shared: do not draw on it."""
    return _rendered(words, font(style), tuple(pygame.Color(colour)), wrap)


@lru_cache(maxsize=512)
def _rendered(words: str, face: pygame.Font, colour: tuple[int, ...], wrap: int) -> pygame.Surface:
    return face.render(words, True, colour, wraplength=wrap)


def width_of(words: str, style: str = "body") -> float:
    """As a length that is yet to pass through `px`."""
    return font(style).size(words)[0] / _scale


def shortened(words: str, style: str, width: int) -> str:
    """`words` on one line, cut with an ellipsis if wider than `width` pixels."""
    words = " ".join(words.replace("\0", " ").split())[: max(width, 0)]
    if font(style).size(words)[0] <= width:
        return words
    while words and font(style).size(words + "…")[0] > width:
        words = words[:-1]
    return words.rstrip() + "…"


def write(surface: pygame.Surface, words: str, style: str = "body", colour: Colour = TEXT, **at: Any) -> pygame.Rect:
    """Draw one line, placed by a `Rect` attribute such as `midleft=(x, y)`."""
    picture = text(words, style, colour)
    return surface.blit(picture, picture.get_rect(**at))


def spoken(name: str) -> str:
    """A name from a file as the window shows it.

    >>> spoken("drake_rider")
    'Drake rider'
    """
    return name[:1].upper() + name[1:].replace("_", " ")


def figure(number: float) -> str:
    """A number with as many digits as a person wants to read.

    >>> figure(12345.6), figure(8.0), figure(0.012345)
    ('12,346', '8', '0.0123')
    """
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def gui_theme() -> dict[str, Any]:
    """The same look as a pygame-gui theme."""

    def colours(**named: pygame.Color) -> dict[str, str]:
        return {name: f"#{colour.r:02x}{colour.g:02x}{colour.b:02x}" for name, colour in named.items()}

    def face(bold: bool) -> dict[str, str]:
        return {"name": "noto_sans", "size": str(px(STYLES["body"][0])), "bold": str(int(bold))}

    shape = {"shape": "rounded_rectangle", "shape_corner_radius": str(px(5)), "shadow_width": "0", "border_width": "0"}
    button = {**shape, "text_horiz_alignment_padding": "0", "text_vert_alignment_padding": "0"}
    # What is chosen is only outlined, so that the one button to press next stands out.
    bright, chosen = ACCENT.lerp(TEXT, 0.35), WELL.lerp(ACCENT, 0.12)
    return {
        "defaults": {
            "colours": colours(normal_bg=RAISED, hovered_bg=HOVER, disabled_bg=PANEL.lerp(RAISED, 0.4), dark_bg=WELL)
            | colours(selected_bg=chosen, active_bg=chosen, normal_border=HOVER, disabled_text=FAINT)
            | colours(normal_text=TEXT, hovered_text=TEXT, selected_text=bright, active_text=bright)
        },
        "button": {"font": face(False), "misc": button},
        "#plain": {
            "misc": {"border_width": str(px(1))},
            "colours": colours(normal_border=RAISED, hovered_border=HOVER, disabled_border=PANEL.lerp(RAISED, 0.4))
            | colours(selected_border=ACCENT, active_border=ACCENT),
        },
        "#primary": {
            "font": face(True),
            "colours": colours(normal_bg=ACCENT, hovered_bg=bright, normal_text=ON_ACCENT, hovered_text=ON_ACCENT),
        },
        "#tab": {
            "font": face(True),
            "colours": colours(normal_bg=WELL, hovered_bg=RAISED, selected_bg=RAISED, active_bg=RAISED)
            | colours(normal_text=MUTED, selected_text=ACCENT, active_text=ACCENT),
        },
        "text_entry_line": {"font": face(False), "misc": {**shape, "border_width": "1", "padding": f"{px(6)},0"}},
    }
