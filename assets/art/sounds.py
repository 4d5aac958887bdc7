"""Synthesises the sounds in assets/sounds: `python assets/art/sounds.py`. A sound of the fight gets several takes."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import signal
from scipy.io import wavfile

from sandbox.app.view.sound import TAKES

Wave = NDArray[np.float64]
RATE = 22050
RANDOM = np.random.default_rng(0)


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE)) / RATE


def glide(seconds: float, *values: float) -> Wave:
    return np.interp(times(seconds), np.linspace(0, seconds, len(values)), values)


def struck(wave: Wave, attack: float = 0.002) -> Wave:
    """Rises in `attack` seconds, and dies away by its end."""
    share = np.linspace(0, 1, len(wave))
    return wave * np.minimum(np.arange(len(wave)) / (attack * RATE), 1) * np.exp(-4.5 * share) * (1 - share**4)


def band(wave: Wave, low: float, high: float) -> Wave:
    wave = signal.sosfilt(signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos"), wave)
    return wave / np.abs(wave).max()


def noise(seconds: float, low: float, high: float) -> Wave:
    return band(RANDOM.normal(size=len(times(seconds))), low, high)


def tone(seconds: float, *pitches: float, harmonics: ArrayLike = (1,)) -> Wave:
    """Glides through the pitches, in hertz."""
    phase = 2 * np.pi * glide(seconds, *pitches).cumsum() / RATE
    strengths = np.asarray(harmonics, float)
    return np.sin(np.outer(phase, np.arange(1, len(strengths) + 1))) @ strengths / np.linalg.norm(strengths)


def mixed(*layers: tuple[float, float, Wave]) -> Wave:
    """Each layer is its start in seconds, its loudness, and its wave."""
    whole = np.zeros(max(round(start * RATE) + len(wave) for start, _, wave in layers))
    for start, loudness, wave in layers:
        whole[round(start * RATE) :][: len(wave)] += loudness * wave
    return whole


def ringing(seconds: float, pitch: float, modes: tuple[float, ...]) -> Wave:
    """A struck body, whose higher modes die sooner."""
    return mixed(*((0, 0.75**n, struck(tone(seconds * 0.8**n, pitch * mode))) for n, mode in enumerate(modes)))


def knock(pitch: float, seconds: float = 0.08) -> Wave:
    return mixed((0, 1, ringing(seconds, pitch, (1, 2.3, 3.9))), (0, 0.6, struck(noise(0.02, 500, 4000))))


def thump(seconds: float, pitch: float) -> Wave:
    return struck(tone(seconds, pitch, pitch * 0.55, pitch * 0.4, harmonics=(1, 0.3)))


def whoosh(seconds: float, low: float, high: float) -> Wave:
    return noise(seconds, low, high) * glide(seconds, 0, 1, 0.5, 0.15, 0) ** 2


def horn(seconds: float, pitch: float) -> Wave:
    """Brass is brighter the louder it is."""
    now = times(seconds)
    swell = np.minimum(now / 0.04, 1) * np.minimum((seconds - now) / (0.35 * seconds), 1)
    phase = 2 * np.pi * (pitch * (1 - 0.03 * np.exp(-now / 0.02) + 0.004 * np.sin(34 * now))).cumsum() / RATE
    return sum(np.sin(n * phase) * swell ** (1 + n / 3) / n**1.25 for n in range(1, 11))


def in_a_hall(wave: Wave) -> Wave:
    echo = signal.fftconvolve(wave, struck(noise(0.5, 200, 3000), 0.03))
    return mixed((0, 1, wave), (0, 0.3 * np.abs(wave).max() / np.abs(echo).max(), echo))


def blade(k: float) -> Wave:
    clang = ringing(0.3, 1500 * k, (1, 1.47, 2.09, 2.56, 3.39, 4.1))
    return mixed((0, 0.4, whoosh(0.08, 900, 3500)), (0.04, 0.5, clang), (0.04, 1, struck(noise(0.06, 1500, 8000))))


def club(k: float) -> Wave:
    return mixed((0, 0.3, whoosh(0.08, 300, 1200)), (0.04, 1, thump(0.16, 170 * k)), (0.04, 0.5, knock(330 * k)))


def arrow(k: float) -> Wave:
    string = struck(tone(0.12, 260 * k, 205 * k, 200 * k, harmonics=(1, 0.7, 0.5, 0.3, 0.2)))
    return mixed((0, 0.5, string), (0.01, 0.8, whoosh(0.22, 2200 * k, 5200 * k)))


def bolt(k: float) -> Wave:
    string = struck(tone(0.2, 130 * k, 100 * k, 98 * k, harmonics=(1, 0.9, 0.7, 0.5, 0.4, 0.2)))
    return mixed((0, 0.6, knock(480 * k)), (0.01, 0.6, string), (0.02, 0.7, whoosh(0.25, 900 * k, 2600 * k)))


def stone(k: float) -> Wave:
    crash = mixed((0, 1, thump(0.25, 110 * k)), (0, 0.9, struck(noise(0.25, 150, 1600))))
    return mixed((0, 0.6, knock(190 * k, 0.14)), (0.02, 0.5, whoosh(0.3, 250, 900)), (0.3, 1, crash))


def bullet(k: float) -> Wave:
    crack = np.tanh(3 * struck(noise(0.06, 700 * k, 8000), 0.0005))
    return mixed((0, 1, crack), (0, 0.7, thump(0.09, 220 * k)), (0.01, 0.35, struck(noise(0.3, 300, 2000))))


def shell(k: float) -> Wave:
    boom = np.tanh(2 * struck(noise(0.5, 60, 700 * k)))
    return mixed((0, 0.7, struck(noise(0.07, 500, 5000))), (0, 0.9, thump(0.35, 105 * k)), (0, 0.9, boom))


def fire(k: float) -> Wave:
    crackles = ((start, 0.3, struck(noise(0.012, 2000, 7000))) for start in RANDOM.uniform(0.05, 0.35, 9))
    shimmer = struck(tone(0.3, 420 * k, 900 * k, 1150 * k), 0.05)
    return mixed((0, 1, whoosh(0.42, 180 * k, 1300 * k)), (0, 0.14, shimmer), *crackles)


def death(k: float) -> Wave:
    """A short groan, made of a buzz through the resonances of an open vowel, and then the fall."""
    buzz = tone(0.26, 165 * k, 150 * k, 95 * k, harmonics=1 / np.arange(1, 24)) + 0.15 * noise(0.26, 300, 3000)
    groan = (band(buzz, 520, 740) + 0.5 * band(buzz, 1000, 1250)) * glide(0.26, 0, 1, 0.9, 0.6, 0.3, 0)
    return mixed((0, 0.5, groan), (0.24, 0.9, thump(0.14, 130)), (0.24, 0.3, struck(noise(0.12, 300, 2500))))


def wreck(k: float) -> Wave:
    stones = ((at, 0.45 - 0.4 * at, knock(RANDOM.uniform(180, 700))) for at in RANDOM.uniform(0.05, 0.8, 16))
    return mixed((0, 1, thump(0.5, 85 * k)), (0, 1.2, struck(noise(1.0, 60, 900), 0.02)), *stones)


def tune(beat: float, *notes: tuple[float, float, tuple[int, ...]]) -> Wave:
    """Each note is its start and length in beats, and its chord in semitones from the A of 220 Hz."""
    voices = (
        (start * beat, len(chord) ** -0.6, horn(length * beat, 220 * 2 ** (step / 12)))
        for start, length, chord in notes
        for step in chord
    )
    return in_a_hall(mixed(*voices))


def sounds() -> dict[str, tuple[float, Wave]]:
    """By name, the loudness of its peak and its wave."""
    chime = (1, 2, 3.01)
    fanfare = [
        (0, 0.9, (3,)),
        (1, 0.9, (7,)),
        (2, 0.9, (10,)),
        (3, 2, (7, 15)),
        (5, 0.9, (10,)),
        (6, 7, (3, 10, 15, 19)),
    ]
    made = {
        "select": (0.3, mixed((0, 0.7, ringing(0.09, 660, chime)), (0.045, 1, ringing(0.14, 990, chime)))),
        "order": (0.4, mixed((0, 0.8, knock(390)), (0.07, 1, knock(520, 0.12)))),
        "attack": (0.5, mixed((0, 1, thump(0.18, 150)), (0.09, 1, thump(0.25, 170)), (0.05, 0.6, blade(1.25)))),
        "alert": (0.55, tune(0.14, (0, 0.9, (0, 7)), (1, 0.9, (0, 7)), (2, 3, (5, 12)))),
        "victory": (0.7, tune(0.15, *fanfare)),
        "defeat": (0.6, tune(0.3, (0, 1, (0, 7)), (1, 1, (-2, 5)), (2, 1, (-4, 3)), (3, 3.5, (-12, -5, 0, 3)))),
    }
    peaks = {blade: 0.6, club: 0.7, arrow: 0.5, bolt: 0.6, stone: 0.9, bullet: 0.7, shell: 0.9, fire: 0.6}
    for make, peak in (peaks | {death: 0.7, wreck: 0.95}).items():
        for take, pitch in enumerate(np.geomspace(0.87, 1.15, TAKES)):
            made[f"{make.__name__}_{take}"] = peak, make(pitch)
    return made


if __name__ == "__main__":
    for name, (peak, wave) in sounds().items():
        samples = np.round(wave / np.abs(wave).max() * peak * 32767).astype(np.int16)
        wavfile.write(Path(__file__).parents[1] / "sounds" / f"{name}.wav", RATE, samples)
