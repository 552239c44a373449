"""A description's phrases, as the rewording rules read and change them."""

from collections.abc import Iterable
from dataclasses import replace

from musrec_desktop.mixes.describe.criteria import Origin
from musrec_desktop.mixes.describe.lexicon import CLAUSE_ENDS, FILLER, Grammar, lexicon
from musrec_desktop.mixes.describe.phrases import Phrase

PASSED_OVER = {*FILLER, Grammar.VERY, Grammar.SLIGHTLY, Grammar.TO, Grammar.FEELING}
COPULAS = {"is", "are", "was", "were", "gets", "sounds"}
NEGATING = Grammar.NOT, Grammar.EXCEPT
_NOTHING = Phrase("", Grammar.IGNORED)


class Text:
    """Phrases by position. Beyond either end there is a comma."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = list(phrases)

    def __getitem__(self, at: int) -> Phrase:
        return self.phrases[at] if 0 <= at < len(self.phrases) else Phrase("", Grammar.COMMA)

    def kept(self) -> list[Phrase]:
        return [one for one in self.phrases if one is not _NOTHING]

    def beside(self, at: int, step: int, passing: Iterable[Grammar] = PASSED_OVER) -> int:
        """The nearest position in one direction, filler aside."""
        at += step
        while 0 <= at < len(self.phrases) and self[at].is_one_of(*passing):
            at += step
        return at

    def clause(self, at: int, step: int) -> range:
        """The rest of the clause in one direction."""
        end = at + step
        while not self[end].is_one_of(*CLAUSE_ENDS):
            end += step
        return range(at + step, end, step)

    def is_contrasted(self, at: int) -> bool:
        """Whether "but" or "now" follows the clause."""
        end = self.clause(at, 1).stop
        return self[end].text == "but" or self[end + 1].text in ("but", "now")

    def change(self, at: int, meaning: Grammar, note: str = "") -> None:
        self.phrases[at] = Phrase(self[at].text, meaning, note)

    def read_as(self, at: int, name: str, origin: Origin = Origin.SYNONYM, note: str = "") -> None:
        """Give the phrase the meaning of the lexicon's criterion of this name."""
        criterion = replace(lexicon().named[name], origin=origin)
        self.phrases[at] = Phrase(self[at].text, (criterion,), note)

    def remark(self, at: int, note: str) -> None:
        self.phrases[at] = self[at]._replace(note=self[at].note or note)

    def mark(self, at: int, degree: Grammar) -> None:
        self.phrases[at] = self[at]._replace(degree=degree)

    def drop(self, *places: int) -> None:
        for at in places:
            self.phrases[at] = _NOTHING

    def leave_out_list(self, last: int) -> None:
        """Mark what stands there as unwanted, with the list that it ends."""
        self.mark(last, Grammar.NOT)
        joint = self.beside(last, -1)
        if self[joint].is_one_of(Grammar.AND, Grammar.OR):
            earlier = self.beside(joint, -1)
            if self[earlier].is_noun and self[last].is_noun:
                self.leave_out_list(earlier)
