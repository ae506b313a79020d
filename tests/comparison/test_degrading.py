import numpy as np
import pytest

from praatprosody.speech.degrading import in_band, in_noise, in_room

RATE = 8000


def decibels(samples):
    return 10 * np.log10(np.mean(samples**2))


def test_a_click_in_a_room_dies_away_at_the_rate_asked_for():
    click = np.eye(1, RATE, dtype=np.float32)[0]
    heard = in_room(click, RATE, np.random.default_rng(0), rt60=0.6, direct=-3)
    assert decibels(heard[400:1200]) - decibels(heard[2800:3600]) == pytest.approx(30, abs=1)
    assert 10 * np.log10(heard[0] ** 2 / np.sum(heard[1:] ** 2)) == pytest.approx(-3, abs=0.01)


@pytest.mark.parametrize(("frequency", "loss"), [(150, 24), (300, 3), (1000, 0)])
def test_a_telephone_loses_low_tones(frequency, loss):
    tone = np.sin(2 * np.pi * frequency * np.arange(RATE) / RATE).astype(np.float32)
    heard = in_band(tone, RATE, 300, 3400)
    assert decibels(tone) - decibels(heard[800:-800]) == pytest.approx(loss, abs=0.3)


@pytest.mark.parametrize("tilt", [0, 3])
def test_noise_has_the_level_and_tilt_asked_for(tilt):
    tone = np.sin(np.arange(4 * RATE, dtype=np.float32))
    noise = in_noise(tone, RATE, np.random.default_rng(0), snr=12, tilt=tilt) - tone
    assert decibels(tone) - decibels(noise) == pytest.approx(12, abs=0.1)
    spectrum = np.abs(np.fft.rfft(noise))
    assert decibels(spectrum[2000:4000]) - decibels(spectrum[4000:8000]) == pytest.approx(
        tilt, abs=0.5
    )
