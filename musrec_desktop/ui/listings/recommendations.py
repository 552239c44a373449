"""The pages that list recommendations."""

from dataclasses import replace

from musrec_desktop.arrays import id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.mixes.for_you import TasteMix, for_you
from musrec_desktop.mixes.recommender import Recommendation, RecommendOptions
from musrec_desktop.mixes.stations import Station, plan_journey
from musrec_desktop.ui.listings.cards import collage, list_card, track_cards
from musrec_desktop.ui.listings.listing import Banner, Card, Listing, Shelf
from musrec_desktop.ui.routes import Page, Route

WAITING = "Still analysing\nRecommendations appear in a moment."
_TOO_LIMITED = "Nothing is left within the limit\nRemove or widen it above."
_MIX_OPTIONS = RecommendOptions(length=30)
_TRACKS_PREVIEWED = 12
_ARTISTS_NAMED = 3


def similar(snapshot: Snapshot, route: Route) -> Listing:
    recommender = snapshot.recommender()
    found = recommender.similar(route.ids, route.options) if recommender else []
    empty = _TOO_LIMITED if recommender and route.options.only else why_none(snapshot, route.ids)
    listing = recommended(f"More like {route.name}", found, empty)
    return replace(listing, station=Station(route.name, route.ids, options=route.options))


def journey(snapshot: Snapshot, route: Route) -> Listing:
    recommender = snapshot.recommender()
    found = (
        plan_journey(recommender, route.ids[0], route.ids[1], route.options) if recommender else []
    )
    return recommended(route.name, found, why_none(snapshot, route.ids))


def taste_mixes(snapshot: Snapshot) -> list[TasteMix]:
    recommender = snapshot.recommender()
    return for_you(recommender, _MIX_OPTIONS) if recommender else []


def mix_cards(snapshot: Snapshot) -> list[Card]:
    cards = []
    for name, picks in snapshot.derived(taste_mixes):
        assert snapshot.model
        ids = snapshot.model.ids[[pick.row for pick in picks]].tolist()
        route = Route(Page.MIX, name, options=_MIX_OPTIONS)
        card = list_card(snapshot.catalogue, route, name, ids, "sparkle")
        artists = dict.fromkeys(map(main_artist, snapshot.catalogue.select(ids[:_ARTISTS_NAMED])))
        cards.append(card._replace(subtitle=", ".join(filter(None, artists)) or card.subtitle))
    return cards


def current_mix_cards(snapshot: Snapshot, shown: list[Card]) -> list[Card]:
    """The cards that are shown, unless there are none or one of their tracks has been banned."""
    rows = snapshot.catalogue.rows_of(track_id for card in shown for track_id in card.ids)
    has_banned = (snapshot.catalogue.numbers["opinion"][rows] == Opinion.BANNED).any()
    return shown if shown and not has_banned else snapshot.derived(mix_cards)


def mixes(snapshot: Snapshot, _: Route) -> Listing:
    cards = snapshot.derived(mix_cards)
    previews = [
        Shelf(
            card.title,
            track_cards(card.route, snapshot.catalogue.select(card.ids), _TRACKS_PREVIEWED),
            rows=2,
            as_tiles=True,
            more=card.route,
        )
        for card in cards
    ]
    empty = (
        "Play some music first\nMixes for your tastes appear here as you play, love and skip, "
        "or when you choose File > Import history."
    )
    return Listing(
        "For you",
        cards=cards,
        shelves_above=[Shelf("", cards, rows=0), *previews],
        only_shelves=True,
        subtitle="From what you play, love and skip",
        empty=empty,
        recommended=True,
    )


def mix(snapshot: Snapshot, route: Route) -> Listing:
    found = []
    if recommender := snapshot.recommender():
        is_usual = route.options == _MIX_OPTIONS
        for named in (
            snapshot.derived(taste_mixes)
            if is_usual
            else for_you(recommender, route.options, only=route.name)
        ):
            if named.name == route.name:
                found = named.explained(recommender)
    gone = "This mix has given way to another\nSee For you."
    listing = recommended(route.name, found, _TOO_LIMITED if route.options.only else gone)
    artwork = collage(snapshot.catalogue, listing.ids.tolist(), "sparkle", route.name)
    return replace(listing, banner=Banner("Mix", artwork))


def why_none(snapshot: Snapshot, seed_ids: tuple[int, ...]) -> str:
    """The message that explains why these seeds have no recommendations."""
    seeds, model = snapshot.catalogue.select(seed_ids[:100]), snapshot.model
    if seeds and all(seed.status == "failed" for seed in seeds):
        return f"This file could not be read\n{seeds[0].problem}."
    if model is None or snapshot.catalogue.texts["status"].equal_to("pending").any():
        return WAITING
    is_behind = model.revision < (snapshot.revision or 0)
    if is_behind and not model.placed[model.rows_of(seed_ids)].any():
        return WAITING
    return "Nothing like it yet\nAdd more music, and recommendations will follow."


def recommended(title: str, found: list[Recommendation], empty: str) -> Listing:
    return Listing(
        title,
        id_array(entry.track.id for entry in found),
        empty=empty,
        note_title="Why",
        note=lambda at: found[at].why,
        shows_covers=True,
        recommended=True,
    )
