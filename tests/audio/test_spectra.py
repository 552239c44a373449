import librosa
import numpy as np
import pytest

from musrec_desktop.audio.decode import split_excerpts
from musrec_desktop.audio.spectra import MFS_FLOOR, log_mel, mfs_frames, mfs_spectra
from tests.audio_files import RATE, sound


@pytest.mark.parametrize("style", ["calm", "harsh", "beat"])
def test_mfs_is_librosas_on_the_same_samples(style):
    excerpts = split_excerpts(sound(style, seconds=7))
    mel = librosa.feature.melspectrogram(
        y=np.concatenate(excerpts), sr=RATE, n_fft=8192, hop_length=8192, window="hamming",
        center=False, power=1, n_mels=40, fmax=22_050, htk=True, norm=None,
    )  # fmt: skip
    np.testing.assert_allclose(
        mfs_frames(mfs_spectra(excerpts)), np.log(mel.T + MFS_FLOOR), atol=2e-3
    )


def test_the_networks_input_does_not_depend_on_level():
    excerpts = split_excerpts(sound("beat"))
    np.testing.assert_allclose(
        log_mel([one / 30 for one in excerpts]), log_mel(excerpts), atol=1e-3
    )
