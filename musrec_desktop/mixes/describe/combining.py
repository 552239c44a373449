"""Making criteria from names and words, and settling what they mean side by side."""

from dataclasses import replace
from itertools import combinations

from musrec_desktop.library.search.query import Term
from musrec_desktop.mixes.describe.criteria import (
    Criterion,
    Degree,
    Kind,
    Name,
    Origin,
    Stage,
)
from musrec_desktop.mixes.describe.lexicon import lexicon
from musrec_desktop.mixes.flow import slope_of

_FEWEST_TRACKS_ALONE = 10  # names that have fewer are joined by similar tracks
_FULL_DEGREES = Degree.PLAIN, Degree.VERY
_WHAT_MAY_REMAIN = {
    Kind.INSTRUMENT: "musrec tells instruments only roughly, so some may remain.",
    Kind.PLACE: "Artists whose country musrec does not know may remain.",
    Kind.LANGUAGE: "Songs whose language musrec does not know may remain.",
}


def by(name: Name) -> Criterion:
    label = f"{'by' if name.is_artist else 'only'} {name.label}"
    others = with_similar(name).name, like(name).name
    return Criterion(label, Kind.ARTIST, names=(name,), neighbours=others)


def like(*names: Name) -> Criterion:
    label = f"like {' meets '.join(name.label for name in names)}"
    others = tuple(f"{name.label} and similar" for name in names if name.track_ids)
    return Criterion(label, Kind.LIKE, names=names, neighbours=others)


def with_similar(name: Name) -> Criterion:
    label, others = f"{name.label} and similar", (f"like {name.label}",)
    return Criterion(label, Kind.LIKE, names=(name,), includes_named=True, neighbours=others)


def about(text: str) -> Criterion:
    word = lexicon().base_forms(text)[-1] if text.endswith("s") else text
    word = word.removesuffix("s") if word == text and not word.endswith("ss") else word
    caveat = "musrec cannot tell what a song is about, so it goes by titles."
    return Criterion(f"about {text}", prefers=(str(Term("title", word)),), caveat=caveat)


def both(first: Criterion, second: Criterion) -> Criterion:
    """A limit to the tracks that are both, so that "no sad country" leaves other country in."""
    query = f"({_as_query(first)}) ({_as_query(second)})"
    return Criterion(f"{first.name} {second.name}", query=query)


def can_be_a_query(criterion: Criterion) -> bool:
    return bool(_as_query(criterion)) and not (criterion.is_negated or criterion.names)


def _as_query(criterion: Criterion) -> str:
    if criterion.query and not criterion.tags:
        return criterion.query
    ranges = [(name, *span) for name, span in criterion.ranges.items() if name != "fame"]
    by_range = " ".join(f"{name}:>={low:04} {name}:<={high:04}" for name, low, high in ranges)
    return by_range or " OR ".join(str(Term("tag", tag)) for tag in criterion.tags)


def negated(criterion: Criterion) -> Criterion:
    if not criterion.is_about_tracks:
        return lexicon().named["steady"] if criterion.shape else criterion  # "not over an hour"
    if criterion.opposite:
        return lexicon().named[criterion.opposite]
    degree = Degree.PLAIN if criterion.is_negated else Degree.NOT
    origin = min(criterion.origin, Origin.SYNONYM)
    caveat = _WHAT_MAY_REMAIN.get(criterion.kind, criterion.caveat)
    return replace(criterion, degree=degree, origin=origin, caveat=caveat)


def in_degree(criterion: Criterion, degree: Degree | None) -> Criterion:
    """The criterion in that degree. A limit has none, but "less" of it still leaves it out."""
    if degree is Degree.LESS and not (criterion.has_degrees and criterion.ranges):
        return negated(criterion)
    if degree is Degree.ONLY and criterion.kind is Kind.QUALITY:
        degree = None if criterion.origin > Origin.SYNONYM else Degree.VERY
    if not degree or not criterion.has_degrees or criterion.is_negated:
        return criterion
    return replace(criterion, degree=degree)


def staged(criterion: Criterion, stage: Stage) -> Criterion:
    can_have_one = criterion.has_degrees or (
        criterion.kind is Kind.LIKE and not criterion.includes_named  # those open the mix anyway
    )
    return (
        replace(criterion, stage=stage) if can_have_one and not criterion.is_negated else criterion
    )


def settled(groups: list[list[Criterion]], notes: list[str]) -> list[Criterion]:
    """The criteria of all phrases as they stand together. It may add to `notes`."""
    criteria = _names_settled(_without_overruled(_changes_staged(groups), notes))
    criteria = _stages_settled(_comparisons_settled(criteria))
    matched = ", ".join(one.label for one in criteria if one.origin is Origin.CIRCUMSTANCE)
    if matched:
        notes.append(f"Went by how things are: {matched}. For another mood, name it.")
    plain = [one for one in criteria if one.has_degrees and one.degree in _FULL_DEGREES]
    for one, other in combinations(plain, 2):
        if one.stage is other.stage and one.opposes(other):
            notes.append(f"“{one.label}” and “{other.label}” pull opposite ways.")
    return criteria


def _changes_staged(groups: list[list[Criterion]]) -> list[list[Criterion]]:
    """A warm-up opens a mix that asks for another energy, and a cool-down ends it."""
    result = []
    for group in groups:
        first, slope = group[0], sum(slope_of(one.shape) for one in group[1:])
        rivals = (other[0] for other in groups if other is not group and not other[0].stage)
        is_apart = slope and first.origin is Origin.ACTIVITY and not first.stage
        if is_apart and any(map(first.conflicts_with, rivals)):
            result.append([staged(first, Stage.START if slope > 0 else Stage.END)])
        else:
            result.append(group)
    return result


def _without_overruled(groups: list[list[Criterion]], notes: list[str]) -> list[Criterion]:
    """The criteria, less those that a weightier one contradicts, with all that came with them.

    Only a setting, such as the morning, gives way without a line in `notes`.
    """
    kept: list[Criterion] = []
    circumstances = [group for group in groups if group[0].origin is Origin.CIRCUMSTANCE]
    wishes = [group for group in groups if group[0].origin is not Origin.CIRCUMSTANCE]
    for group in [*sorted(wishes, key=lambda group: group[0].origin), *reversed(circumstances)]:
        first, earlier = group[0], list(kept)
        rival = next((one for one in earlier if one.overrules(first)), first)
        if rival.name == first.name:
            if rival.is_negated != first.is_negated and first.origin <= Origin.SYNONYM:
                notes.append(_kept_first(rival, first))
            for one in group:
                if not any(other.overrules(one) for other in earlier):
                    kept.append(one)
                elif contrary := _stated_contrary(one, earlier):
                    notes.append(_gave_way(one, contrary))
        elif first.origin is Origin.STATED:
            notes.append(_kept_first(rival, first))
        elif first.origin in (Origin.REMEDY, Origin.ACTIVITY):
            notes.append(_gave_way(first, rival))
        elif first.origin is Origin.CIRCUMSTANCE:
            notes.append(f"Took {first.name} for how things are, and {rival.label} for the music.")
    places = [criterion.name for group in groups for criterion in group]
    return sorted(kept, key=lambda one: places.index(one.name))


def _stated_contrary(implied: Criterion, others: list[Criterion]) -> Criterion | None:
    """The wish that undoes part of an occasion, as vocals do in "words spoil my reading"."""
    is_implied = implied.origin in (Origin.REMEDY, Origin.ACTIVITY)
    contraries = (one for one in others if one.name == implied.opposite)
    return next(contraries, None) if is_implied else None


def _kept_first(kept: Criterion, other: Criterion) -> str:
    return f"Read both “{kept.label}” and “{other.label}”, and kept the first."


def _gave_way(implied: Criterion, rival: Criterion) -> str:
    return f"The occasion suggests {implied.name}, but {rival.label} comes first."


def _stages_settled(criteria: list[Criterion]) -> list[Criterion]:
    """What goes against a stage, as in "start slow, get loud", is given another."""
    timed = [one for one in criteria if one.stage]
    unused = (
        stage for stage in (Stage.END, Stage.START) if all(one.stage is not stage for one in timed)
    )
    other = next(unused, Stage.MIDDLE)
    return [
        staged(one, other) if not one.stage and any(map(one.conflicts_with, timed)) else one
        for one in criteria
    ]


def _names_settled(criteria: list[Criterion]) -> list[Criterion]:
    """A bare name means its own tracks alone only if they are enough, and all that is asked for."""
    wanted = [one for one in criteria if one.kind is Kind.ARTIST and not one.is_negated]
    is_enough = sum(len(one.track_ids) for one in wanted) >= _FEWEST_TRACKS_ALONE
    has_company = any(one.kind in (Kind.LIKE, Kind.GENRE) and one.is_subject for one in criteria)
    is_stated = any(one.origin is Origin.STATED for one in wanted)
    if is_stated or (is_enough and not has_company):
        return criteria
    return [
        replace(with_similar(one.names[0]), origin=one.origin) if one in wanted else one
        for one in criteria
    ]


def _comparisons_settled(criteria: list[Criterion]) -> list[Criterion]:
    """With nothing to compare with, "calmer" is calm and "less sad" is not sad."""
    if any(one.kind is Kind.LIKE and one.is_subject for one in criteria):
        return criteria
    absolute = {Degree.MORE: Degree.PLAIN, Degree.LESS: Degree.NOT}
    return [replace(one, degree=absolute.get(one.degree, one.degree)) for one in criteria]
