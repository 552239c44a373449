"""Rebuild the listening network: python -m lab.network.build --help"""

import os
from pathlib import Path

import click
import numpy as np
import torch
from scipy.special import expit
from torch import nn

from lab.corpus import Clip, full_length_clips, read_clips
from lab.hetrec import Hetrec
from lab.network import export
from lab.network.branch import CLASSES
from lab.network.branch_examples import make_branch_examples
from lab.network.direct_targets import DirectTargets
from lab.network.distil import distil, held_out_fit, sound_projection
from lab.network.examples import make_examples, unaltered
from lab.network.factors import factorise
from lab.network.guide_labels import without_artists
from lab.network.heads import Heads, Network, fit_heads
from lab.network.student import Student
from lab.network.summary import Summariser, snippets, summarise
from lab.network.tempo import held_out_tempo, tempo_examples, train_tempo
from lab.network.train_branch import train_branch
from lab.network.warm_start import read_student
from lab.options import data_folder, music_folders, work_folder
from lab.report import table

_CALIBRATION_TRACKS = 100


@click.command()
@data_folder
@music_folders
@work_folder
@click.option("--yamnet", required=True, type=click.Path(exists=True), help="Its .tflite file.")
@click.option(
    "--student",
    "earlier",
    type=click.Path(exists=True, path_type=Path),
    help="Take the student from this file of release 0.1.0, instead of training one.",
)
@click.option("--steps", default=7500, show_default=True, help="For the student.")
@click.option("--minutes", default=110.0, show_default=True, help="For the branch.")
def build(
    data: Path,
    music: tuple[Path, ...],
    work: Path,
    yamnet: str,
    earlier: Path | None,
    steps: int,
    minutes: float,
) -> None:
    """Train on DATA's train/, gtzan/ and hetrec/, and on instrumental MUSIC. Run again to resume.

    Of DATA's check/, only the artists' ids are read, so that they can be left out.
    Afterwards run lab.network.retrain, which fits the heads that read this network's results.
    """
    os.environ["YAMNET"] = yamnet  # for the worker processes too
    work.mkdir(parents=True, exist_ok=True)
    hetrec, tracks = Hetrec(data / "hetrec"), full_length_clips(music)
    unseen = {clip.hetrec_id for clip in read_clips(data / "check")}
    train, gtzan = (
        without_artists(read_clips(data / name), hetrec, unseen) for name in ("train", "gtzan")
    )
    student, to_sound = read_student(earlier) if earlier else _student(train, tracks, work, steps)
    clips = train + gtzan + tracks
    examples = make_branch_examples(clips, work)
    direct = DirectTargets(clips, hetrec)
    branch = train_branch(student, clips, examples, direct, work, minutes=minutes)
    summariser = Summariser(student, to_sound, branch).eval()

    plain = sorted((one for one in examples if one.version == "plain"), key=lambda one: one.clip)
    clips, whole = [clips[one.clip] for one in plain], [one.mel for one in plain]
    mels = list(map(snippets, whole))
    taught = np.stack([expit(one.logits[:, CLASSES].astype(float)).mean(axis=0) for one in plain])
    heads = fit_heads(
        clips, summarise(summariser, mels), taught, hetrec, factorise(hetrec, without=unseen)
    )
    sample = mels[:: len(mels) // _CALIBRATION_TRACKS]
    export.export_network(Network(summariser, heads), sample, work)
    same_sound = export.file_version(earlier) if earlier else ""
    export.export_tag_priors(heads.tag_priors | {"same_sound": np.array(same_sound)})
    export.export_tempo(train_tempo(tempo_examples(clips, whole)))
    export.write_version()
    print(report(heads, clips), held_out_tempo(clips, whole), sep="\n")


def _student(
    clips: list[Clip], tracks: list[Clip], work: Path, steps: int
) -> tuple[Student, nn.Linear]:
    examples = make_examples(clips, [track.path for track in tracks], work)
    student = distil(examples, work, steps=steps)
    print(f"The student's held-out R²: {held_out_fit(student, examples):.3f}")
    mels = [torch.from_numpy(snippets(one.views[0])) for one in unaltered(examples, len(clips))]
    return student, sound_projection(student, mels)


def report(heads: Heads, clips: list[Clip]) -> str:
    """The model card's tables."""
    measures = table(["Head", "AUC"], [[name, one.auc] for name, one in heads.measures.items()])
    vocals = heads.measures["vocals"]
    groups = np.array([_voice_group(*pair) for pair in zip(clips, vocals.labels, strict=True)])
    unsung = [
        [name, int((groups == name).sum()), float(np.mean(vocals.held_out[groups == name] < 0))]
        for name in np.unique(groups[groups != ""])
    ]
    measures += "\n" + table(["Clips", "Count", "Called instrumental"], unsung)
    ranked = sorted(heads.tags, key=lambda head: -head.auc)
    kinds: dict[str, list[str]] = {}
    for head in ranked:
        labels = f"{head.positives} {''.join(origin[0].upper() for origin in head.origins)}"
        kind = head.candidate.kind if head.kept else "left out"
        kinds.setdefault(kind, []).append(f"{head.candidate.name} {head.auc:.2f} ({labels})")
    rows = [[kind, len(tags), ", ".join(tags)] for kind, tags in kinds.items()]
    return f"{measures}\n{table(['Kind', 'Tags', 'AUC (labels)'], rows)}"


def _voice_group(clip: Clip, sung: float) -> str:
    if sung == 0:
        return f"instrumental: {clip.genres[0].lower() if clip.genres else clip.source}"
    return "with lyrics" if clip.has_lyrics else ""


if __name__ == "__main__":
    build()
