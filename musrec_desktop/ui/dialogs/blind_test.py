"""The blind listening test."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QRadioButton, QWidget

from musrec_desktop.core.audio_output import AudioOutput
from musrec_desktop.core.player import Player
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.history.listening import save_blind_ratings
from musrec_desktop.mixes import blind_test
from musrec_desktop.mixes.blind_test import BEST_RATING, TRACKS_RATED, Result, Round
from musrec_desktop.playback.equaliser import Equaliser
from musrec_desktop.playback.sources import QueuedTrack, source_of
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Line, Text
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.text_table import TextTable


class RatingRow(QWidget):
    def __init__(self, number: int, play: Callable[[], object]) -> None:
        super().__init__()
        self.play = button(f"Sample {number}", play, "play")
        self.stars = QButtonGroup(self)
        for rating in range(1, BEST_RATING + 1):
            self.stars.addButton(
                set_properties(
                    QRadioButton(str(rating)), accessibleName=f"Rate sample {number}: {rating}"
                ),
                rating,
            )
        self.knew = QCheckBox("I knew it")
        self.setLayout(row(self.play, STRETCH, *self.stars.buttons(), STRETCH, self.knew))

    def clear(self) -> None:
        self.stars.setExclusive(False)
        for choice in (*self.stars.buttons(), self.knew):
            choice.setChecked(False)
        self.stars.setExclusive(True)


class BlindTestDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, player: Player) -> None:
        super().__init__(parent, "Blind test")
        self._store, self._player = store, player
        self.round: Round | None = None
        self.sampler, self._seed_name = AudioOutput(store.main), Line(bold=True)
        self.sampler.set_device(store.settings.get(Setting.OUTPUT_DEVICE))
        self.sampler.set_equaliser(Equaliser(**store.settings.get(Setting.EQUALISER)))
        self.sampler.start()
        self.sampler.interrupted.connect(lambda why: store.message.emit(f"Paused: {why}"))
        self._sample_end_ms = 0
        self.sampler.position_changed.connect(self._end_sample)
        self.sampler.failed.connect(
            lambda why: self._seed_name.setText(f"That sample is lost: {why}")
        )
        self.rows = [RatingRow(at + 1, partial(self._play, at + 1)) for at in range(TRACKS_RATED)]
        for rating in self.rows:
            rating.stars.idToggled.connect(self._check_complete)
        self._form = boxed(
            column(
                row(button("Seed", partial(self._play, 0), "play"), self._seed_name),
                *self.rows,
                spacing=6,
            )
        )
        self.results = TextTable("Results", blind_test.RESULT_TITLES)
        task = Text(
            "A hidden method chose five tracks. How well does each follow the seed, from 1 "
            f"(badly) to {BEST_RATING}?"
        )
        self.lay_out(task, self._form, self.results, accept="Save and go on", reject="Close")
        self.resize(640, 600)
        listen(self, store.failed, lambda _: self._check_complete())  # so that one can try again
        self.finished.connect(lambda: self.sampler.close())
        self._next_round()

    def accept(self) -> None:
        if self.round:
            answers = [(one.stars.checkedId(), one.knew.isChecked()) for one in self.rows]
            save = partial(save_blind_ratings, method=self.round.method, answers=answers)
            self._store.write(save, self.while_open(lambda _: self._next_round()))
            self.accept_button.setEnabled(False)

    def _next_round(self) -> None:
        self._show_round(None)
        self.ask(
            self._store, lambda snapshot: blind_test.results(snapshot.library), self._show_results
        )
        self._store.compute(blind_test.new_round, then=self.while_open(self._show_round))

    def _show_round(self, found: Round | None) -> None:
        self.round = found
        self.sampler.unload()
        self._form.setEnabled(found is not None)
        self._seed_name.setText(found.seed.headline if found else "Choosing tracks…")
        for rating in self.rows:
            rating.clear()
        self._check_complete()

    def _show_results(self, results: list[Result]) -> None:
        self.results.show_rows([result.cells for result in results])

    def _check_complete(self) -> None:
        self.accept_button.setEnabled(all(rating.stars.checkedId() > 0 for rating in self.rows))

    def _play(self, number: int) -> None:
        if self.round:
            track = [self.round.seed, *self.round.tracks][number]
            self._player.set_playing(False)
            start_ms = round(1000 * blind_test.sample_start(track))
            self._sample_end_ms = start_ms + 1000 * blind_test.SAMPLE_SECONDS
            self.sampler.set_volume(self._player.volume)
            source = source_of(self._store.snapshot.catalogue, QueuedTrack(track), levelled=True)
            self.sampler.load(source, start_ms)

    def _end_sample(self, milliseconds: int) -> None:
        if milliseconds >= self._sample_end_ms:
            self.sampler.set_playing(False)
