"""Opening the window and keeping it running. Heavy imports wait until there is something on screen."""

import ctypes
import gc
import os
import platform
import sys
import time
import traceback
from importlib.metadata import distributions
from typing import TYPE_CHECKING

from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

FRAMES_A_SECOND = 60
LONGEST_FRAME = 0.1
"""Seconds. After a stall the game goes on from where it was."""
THREAD_TURN = 0.001 if sys.platform == "win32" else 0.0005
"""Seconds for which a job may keep the interpreter from a frame. Windows rounds down to whole milliseconds."""
LAUNCH_ALLOCATIONS = 1_000_000
"""Between garbage collections while launching. Imports make many objects and little garbage."""
_USUAL_THRESHOLDS = gc.get_threshold()
LARGE_BLOCK = 8 * 2**20
"""Bytes: more than a full-HD picture, and less than a grid of the largest map."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
BLIND_DRIVERS = ("dummy", "offscreen")
NO_DISPLAY = (
    "there is no display to open a window on. Run it on a desktop, or over `ssh -X`. Without a display, "
    "`sandbox shot welcome -o picture.png` saves a picture and `sandbox run welcome` plays a game."
)


def require_pygame_ce() -> None:
    """Plain pygame and pygame-ce unpack into the same folder, and then neither works."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame

        sound = getattr(pygame, "IS_CE", False)
    except ImportError:
        sound = False
    if not sound:
        cause = (
            "plain pygame is installed over pygame-ce" if any(distributions(name="pygame")) else "pygame-ce is missing"
        )
        pip = f'"{sys.executable}" -m pip'
        raise SandboxError(
            f"{cause}. To repair it, run:\n  {pip} uninstall -y pygame pygame-ce\n  {pip} install pygame-ce"
        )


def open_window(name: str, blocked: str = "", **choices: object) -> None:
    gc.set_threshold(LAUNCH_ALLOCATIONS)
    give_back_large_blocks()
    require_pygame_ce()
    import pygame

    from sandbox.app.shell import splash
    from sandbox.app.shell.preferences import load_preferences, save_preferences

    # Otherwise Windows draws a small picture on a fine screen, and stretches it.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
    except pygame.error:
        raise SandboxError(NO_DISPLAY) from None
    if pygame.display.get_driver() in BLIND_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
        raise SandboxError(NO_DISPLAY)
    if pygame.display.get_driver() == "x11":
        # X takes a finished picture directly. Loading OpenGL just to pass it on costs time and memory.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
    preferences, desktop = load_preferences(), pygame.display.get_desktop_sizes()[0]
    screen = splash.create_window(preferences.size_on(desktop))
    if (loaded := splash.load(screen, name, blocked, **choices)) is None:
        return
    from sandbox.app.registry import PARTS
    from sandbox.app.shell.window import App

    game, camera = loaded
    app = App(pygame.display.get_surface() or screen, game, PARTS, preferences)
    if camera:
        app.view.camera.zoom, app.view.camera.centre = camera.zoom, camera.centre
    try:
        run(app)
    finally:
        app.jobs.cancel_all()
        app.note_size()
        save_preferences(app.preferences)


def keep_frames_even() -> None:
    """Make threads give way sooner, and spare the garbage collector from walking through all that was imported."""
    sys.setswitchinterval(THREAD_TURN)
    gc.freeze()
    gc.set_threshold(*_USUAL_THRESHOLDS)


def give_back_large_blocks() -> None:
    """Left alone, glibc keeps each thread's freed blocks of up to 32 MB, and a huge map's grids pile up there."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, LARGE_BLOCK)
        libc.mallopt(_M_TRIM_THRESHOLD, LARGE_BLOCK)
        libc.mallopt(_M_ARENA_MAX, 1)


def run(app: "App") -> None:
    import pygame

    keep_frames_even()
    clock = pygame.Clock()
    try:
        while app.running:
            events = pygame.event.get()
            app.screen = pygame.display.get_surface() or app.screen
            app.frame(events, min(clock.tick(FRAMES_A_SECOND) / 1000, LONGEST_FRAME))
            pygame.display.flip()
    except Exception:
        traceback.print_exc()
        print(f"sandbox: the window has crashed. {rescue(app)}", file=sys.stderr)
        raise SystemExit(1) from None


def rescue(app: "App") -> str:
    """While a crash is being handled, save what each part would lose, and say where it is."""
    from platformdirs import user_state_path

    folder = user_state_path("rts-sandbox") / time.strftime("crash-%Y%m%d-%H%M%S")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "error.txt").write_text(traceback.format_exc(), encoding="utf-8")
    except OSError as error:
        return f"Nothing could be saved: {error}"
    for part in app.parts:
        try:
            part.rescue(folder)
        except Exception as error:  # The part that crashed may fail again; the others must still have their turn.
            print(f"sandbox: {type(part).__name__} could not save its work: {error}", file=sys.stderr)
    return f"Saved in {folder}: {', '.join(sorted(path.name for path in folder.iterdir()))}"
