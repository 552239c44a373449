"""Rebuild the listening network: python -m lab.network.build --help"""

import hashlib
from pathlib import Path

import click
import numpy as np
import torch

from lab.corpus import audio_files, read_clips
from lab.hetrec import Hetrec
from lab.network.distil import distil, held_out_fit
from lab.network.examples import SNIPPET_FRAMES, make_examples, unaltered
from lab.network.factors import factorise
from lab.network.heads import Fitted, fit_listener
from lab.network.tag_heads import LEAST_AUC
from lab.options import data_folder, music_folders, work_folder
from musrec_desktop.audio.mel_filters import NETWORK_SCALE
from musrec_desktop.bundled import RESOURCES


@click.command()
@data_folder
@music_folders
@work_folder
@click.option("--steps", default=7500, show_default=True)
def build(data: Path, music: tuple[Path, ...], work: Path, steps: int) -> None:
    """Train on DATA's train/ and hetrec/, and on folders of MUSIC. Run it again to resume.

    Of DATA's check/, only the artists' ids are read, so that they can be left out.
    """
    work.mkdir(parents=True, exist_ok=True)
    clips, hetrec = read_clips(data / "train"), Hetrec(data / "hetrec")
    examples = make_examples(clips, audio_files(music), work)
    student = distil(examples, work, steps=steps)
    factorisation = factorise(
        hetrec, without={clip.hetrec_id for clip in read_clips(data / "check")}
    )
    fitted = fit_listener(student, clips, unaltered(examples, len(clips)), hetrec, factorisation)
    export(fitted)
    print(f"Held-out R²: {held_out_fit(student, examples):.3f}\n\n{tag_table(fitted)}")


def export(fitted: Fitted) -> None:
    network = RESOURCES / "network.onnx"
    torch.onnx.export(
        fitted.listener,
        (torch.zeros(2, SNIPPET_FRAMES, NETWORK_SCALE.bands),),
        network,
        input_names=["mel"],
        output_names=["sound", "factors", "built_in"],
        dynamic_axes={"mel": {0: "snippets"}},
        dynamo=False,
    )
    tag_priors = fitted.tag_priors
    np.savez_compressed(
        RESOURCES / "tag_priors.npz",
        keys=tag_priors.keys,
        built_in=tag_priors.built_in,
        factors=tag_priors.factors,
        indicators=tag_priors.indicators,
    )
    (RESOURCES / "network.version").write_text(
        hashlib.sha256(network.read_bytes()).hexdigest()[:8] + "\n"
    )


def tag_table(fitted: Fitted) -> str:
    heads = sorted(fitted.heads, key=lambda head: -head.auc)
    rows = [
        f"| {h.name} | {h.auc:.2f} | {h.positives} | {h.reference} |"
        for h in heads
        if h.auc >= LEAST_AUC
    ]
    dropped = ", ".join(f"{head.name} ({head.auc:.2f})" for head in heads if head.auc < LEAST_AUC)
    return "\n".join(
        [
            "| Tag | AUC | Positive labels | From |",
            "| --- | --- | --- | --- |",
            *rows,
            "",
            f"Left out: {dropped}.",
        ]
    )


if __name__ == "__main__":
    build()
