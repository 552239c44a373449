"""Descriptions put to a library of artists whom the guide knows."""

from datetime import date

import numpy as np
import pytest

from musrec_desktop.core.answers import recommender_for
from musrec_desktop.library.database import Library
from musrec_desktop.mixes.describe.mixing import described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.for_you import EVERYTHING, for_you
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.mixes.search import query_advice, without_typos
from musrec_desktop.mixes.smart_playlists import smart_track_ids
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.recommend.refit import refit
from tests.factories import add_track

SCENES = {
    "post-punk": ["New Order", "Joy Division", "The Cure", "Wire", "Magazine", "Gang of Four"],
    "jazz": ["Bill Evans", "Chet Baker", "Stan Getz", "Dave Brubeck", "Gerry Mulligan"],
    "free jazz": ["Ornette Coleman", "Albert Ayler", "Cecil Taylor"],
    "soul": ["Al Green", "Otis Redding", "Sam Cooke", "Aretha Franklin", "Marvin Gaye"],
    "country": ["Johnny Cash", "Hank Williams", "Merle Haggard", "George Jones", "Patsy Cline"],
    "rock": ["The Beatles", "The Rolling Stones", "Radiohead", "Nirvana", "Dylan, Bob"],
    "salsa": ["Celia Cruz", "Héctor Lavoe"],
}
SCENE_OF = {artist: scene for scene, artists in SCENES.items() for artist in artists}
EACH = 6  # tracks by an artist
TITLES = {("New Order", 0): "Blue Monday (2016 Remaster)", ("Radiohead", 0): "Creep"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library.open(tmp_path_factory.mktemp("named") / "library.db")
    with library.writing() as db:
        for artist in SCENE_OF:
            for n in range(EACH):
                title = TITLES.get((artist, n), f"Opus {n} of {len(artist)}")
                album = "Abbey Road" if artist == "The Beatles" else ""
                year = 1965 if (artist, n) == ("The Cure", 0) else 0
                add_track(library, title, artist, path=f"{artist} {n}.mp3", album=album, year=year)
        db.execute(
            "UPDATE tracks SET energy = 10 + id % 6 * 16, valence = 60, vocals = id % 2 * 90"
        )
    refit(library, "best")
    return library


@pytest.fixture(scope="module")
def recommender(library):
    return recommender_for(library)


def changed(library, tmp_path, *statements):
    library.back_up(tmp_path / "copy.db")
    copy = Library.open(tmp_path / "copy.db")
    for statement in statements:
        copy.db.execute(statement)
    return recommender_for(copy)


def tracks(recommender, words, **options):
    description = parse_description(recommender, words)
    mix = described_mix(recommender, description, RecommendOptions(**{"length": 0} | options))
    return recommender.search.catalogue.select(mix.ids.tolist())


def scenes(found):
    return [SCENE_OF.get(track.artist, "rock") for track in found]


@pytest.mark.parametrize(
    ("words", "chips"),
    [
        ("nothing with lyrics", "no vocals"), ("no vocals or drums", "no vocals · beatless"),
        ("calm free jazz", "calm · free jazz"), ("not only jazz", "not only jazz"),
        ("nothing but jazz", "only jazz"), ("piano only", "only piano"),
        ("I don't want anything sad or slow", "not sad · not slow"),
        ("can't stop dancing", "danceable"), ("I'm sad, cheer me up", "upbeat · happy"),
        ("I hate jazz. Play rock", "not jazz · rock"), ("notes on jazz", "jazz"),
        ("start slow and build up to a dance party", "start slow · end danceable · rising"),
        ("start slow, get energetic, then cool down",
         "start slow · middle energetic · end mellow · winding down"),
        ("punk is fine but metal is not", "punk · not metal"), ("stop feeling sad", "not sad"),
        ("not by Nirvana but like them", "not by Nirvana · like Nirvana"),
        ("Stan Getz and his contemporaries", "Stan Getz and similar"),
        ("start loud and wind down", "start intense · end mellow · winding down"),
        ("gym with a warm up and cool down", "middle driving beat · start moderate · end mellow"),
        ("lunch hour, 40 minutes", "warm · elegant · 40 min"),
        ("from the 70s up to now", "since 1970"),
        ("80s up to the 90s", "1980-1999"),
        ("what i usually listen to", "most played"),
        ("jazz from this week", "jazz · added in the last week"),
        ("what i played last summer", "played in the last year"),
        ("from mellow to intense", "start mellow · end intense"),
        ("calmer than Radiohead", "calmer · like Radiohead"), ("calmer", "calm"),
        ("like Nirvana but less angry", "like Nirvana · less angry"),
        ("like Blue Monday", 'like "Blue Monday"'), ("like blue monday", 'like "Blue Monday"'),
        ("something like Blue Monday by New Order", 'like "Blue Monday"'),
        ("faster than Radiohead's Creep", 'faster · like "Creep"'),
        ("start with blue monday and keep it 80s", '"Blue Monday" and similar · 80s'),
        ("start with slow songs", "start slow"),
        ("like abbey road", 'like album "Abbey Road"'),
        ("Abbey Road", 'album "Abbey Road" and similar'),
        ("Beatles and Stones", "by The Beatles · by The Rolling Stones"),
        ("the fab four", "The Beatles and similar"), ("like dylan bob", "like Bob Dylan"),
        ("radiohed vibes", "like Radiohead"), ("elvis", "like Elvis Presley"),
        ("Cash meets Otis Redding", "like Johnny Cash meets Otis Redding"),
        ("rock without Nirvana or the Beatles", "rock · not by Nirvana · not by The Beatles"),
        ("soul like Portishead or Massive Attack", "soul · like Portishead · like Massive Attack"),
        ("bbq in the backyard", "summery"), ("regae", "reggae"),
        ("60s british invasion", "60s · british invasion"), ("thrash", "thrash metal"),
        ("crooners", "crooners"), ("songs in spanish", "sung in spanish"),
        ("help me stop feeling anxious", "calm · warm"), ("no stress", "calm · warm"),
        ("so depressed today, cheer me up", "upbeat · happy"),
        ("I'm tired and need energy", "energetic"), ("dumped, no sad songs", "not sad"),
        ("never sick of soul", "soul"), ("don't play anything but jazz", "jazz"),
        ("I don't want no rap", "not rap"), ("I don't want only jazz", "not only jazz"),
        ("rap? no thanks", "not rap"), ("jazz and folk are boring", "not jazz · not folk"),
        ("jazz that isn't boring", "jazz · not sleepy"), ("vocals are distracting", "no vocals"),
        ("too much jazz lately", "not jazz"), ("not fast enough", "fast"),
        ("Nirvana is too heavy", "not by Nirvana · not heavy"), ("I'm over indie", "not indie"),
        ("more soul than funk", "soul · not funk"), ("I prefer folk to jazz", "folk · not jazz"),
        ("nothing heavier than Nirvana", "less heavy · like Nirvana"),
        ("not as heavy as Nirvana", "less heavy · like Nirvana"),
        ("unlike Nirvana", "not like Nirvana"), ("unromantic jazz", "not romantic · jazz"),
        ("no rap, metal, ska", "not rap · not metal · not ska"),
        ("anything but rap, metal", "not rap · not metal"),
        ("no rock from the 80s", "not 80s rock"), ("no drums ambient", "beatless · ambient"),
        ("I usually play metal but now I want jazz", "jazz"), ("jazz, vocals optional", "jazz"),
        ("been playing metal all day, need a change", "not metal"),
        ("I hate rap but love soul", "not rap · soul"), ("filter out jazz", "not jazz"),
        ("added over a year ago", "added over a year ago"), ("played only once", "plays:1"),
        ("last played over 6 months ago", "not played for 6 months"),
        ("can't focus with lyrics", "unobtrusive · no vocals · steady"),
        ("calm at the start and loud at the end", "start calm · end intense"),
        ("sad but not too sad", "a bit sad"), ("I haven't heard jazz in ages", "forgotten · jazz"),
        ("no energy, get me going", "energetic"), ("under 3 stars", "rating:0.5-2.5"),
        ("stop and relax", "calm"), ("from stressed to calm", "calm · warm"),
        ("no instrumental jazz", "not instrumental jazz"),
        # Refusals in other words.
        ("please god no christmas music", "not christmas"),
        ("lyric free ambient", "no vocals · ambient"), ("give the jazz a rest", "not jazz"),
        ("quit the metal", "not metal"), ("leave the jazz out", "not jazz"),
        ("metal stresses me out", "not metal"), ("enough jazz for today", "not jazz"),
        ("too sunny for sad music", "not sad"), ("goodbye sadness", "not sad"),
        ("rock from outside the uk", "rock · not british artists"), ("few drums", "beatless"),
        ("had jazz all day, now something else", "not jazz"), ("don't calm me down", "not calm"),
        ("no rap, punk, or ska", "not rap · not punk · not ska"),
        ("nothing loud, fast, aggressive", "not intense · not fast · not angry"),
        ("Radiohead but not Creep", 'Radiohead and similar · not "Creep"'),
        # What only looks like a refusal, or is narrower than it looks.
        ("jazz I don't have to think about", "jazz"), ("instead of rock, jazz", "not rock · jazz"),
        ("he can't stand jazz but I love it", "jazz"), ("there's not enough soul", "soul"),
        ("I used to hate jazz but now I want some", "jazz"), ("no vocals jazz", "no vocals · jazz"),
        ("the least aggressive metal", "not angry · metal"), ("escape with jazz", "jazz"),
        ("it's not a party without disco", "danceable · upbeat · a bit well known · disco"),
        # Words that are not about the music.
        ("sleepy, need to wake up", "upbeat · energetic"), ("pretty loud", "intense"),
        ("exams are over", "mellow"), ("too much partying", "mellow"), ("it's cold", "warm"),
        ("getting work done", "unobtrusive · few vocals"), ("jazz for my son", "jazz"),
        ("start the party", "danceable · upbeat · a bit well known"),
        ("kids are in the room so no swearing", "family friendly"),
        ("long ambient tracks", "long tracks · ambient"), ("for my 4 year old", "for children"),
        ("80s onwards", "since 1980"), ("up to the 70s", "before 1980"),
        ("no later than 1975", "not since 1976"), ("born in 1950", "1960-1978"),
        ("not a huge fan of jazz", "not jazz"), ("winter but I want summer", "summery"),
        ("angry at my boss, calm me down", "calm · warm"),
        ("music from Brazil", "brazilian artists"), ("surprise me", "surprise me"),
    ],
)  # fmt: skip
def test_what_is_understood_and_that_its_chips_read_back(recommender, words, chips):
    description = parse_description(recommender, words)
    assert str(description) == chips
    assert str(parse_description(recommender, description.reworded(None, ""))) == chips


@pytest.mark.parametrize(
    ("words", "remark"),
    [
        ("like Ceremony by New Order", "The library has no “ceremony” by New Order"),
        ("like Purple Tuesday", "Did not know “purple tuesday”"),
        ("Slayer", "The library has nothing by Slayer"),
        ("calm workout", "The occasion suggests driving beat, but calm comes first."),
        ("dumped, and I'm angry", "Took heartbreak for how things are"),
        ("nothing without vocals", "Took “nothing” and “without” to cancel."),
        ("no rock except Nirvana", "Cannot make an exception for “nirvana”."),
        ("no rap, jazz", "Took jazz as wanted."), ("drums off", "Ignored “off”"),
        ("rock and jazz, no thanks", "Could not tell what “no thanks” is about."),
        ("jazz for people who hate jazz", "Read both “jazz” and “not jazz”"),
        ("some stuff", "These words asked for nothing in particular."),
        ("sad, happy", "“sad” and “happy” pull opposite ways."),
        ("no swearing", "musrec does not know lyrics"),
        ("no guitars", "musrec tells instruments only roughly"),
        ("country makes me sad", "Took “country” as wanted."),
        ("we've had loads of rock already", "Took “rock” as wanted."),
        ("sick of rock, jazz", "Took jazz as unwanted too."),
        ("nothing sad, slow", "Took slow as wanted."),
        ("vocals for reading", "The occasion suggests no vocals, but vocals comes first."),
        ("punk is fine but metal is not", "Took “not” to rule out metal."),
        ("hold the vocals", "Took “hold the” to rule out “vocals”."),
        ("dylan coleman", "Took “dylan coleman” for Bob Dylan and Ornette Coleman."),
        ("I'm so sad", "Went by how things are: sad."),
    ],
)  # fmt: skip
def test_it_says_what_it_could_not_follow(recommender, words, remark):
    assert parse_description(recommender, words).remarks[0].startswith(remark)


@pytest.mark.parametrize(
    ("words", "other"),
    [("spanish music", "sung in spanish"), ("blue monday", '"Blue Monday" and similar')],
)
def test_the_other_reading_is_offered(recommender, words, other):
    description = parse_description(recommender, words)
    both = [str(description), *(reading.text for reading in description.other_readings)]
    assert other in both and len(both) > 1


@pytest.mark.parametrize(
    ("words", "scene"),
    [
        ("like Waylon Jennings, 10 tracks", "country"),
        ("like Blue Monday, 10 tracks", "post-punk"),
        ("jazz for dinner", "jazz"),
        ("free jazz, 6 tracks", "free jazz"),
        ("songs in spanish", "salsa"),
    ],
)
def test_the_tracks_are_of_the_scene(recommender, words, scene):
    for seed in range(3):
        assert set(scenes(tracks(recommender, words, seed=seed))) == {scene}


def test_an_occasion_avoids_what_is_difficult_and_not_only_has_other_music(recommender):
    assert not any("free jazz" in scenes(tracks(recommender, "dinner", seed=n)) for n in range(6))
    found = scenes(tracks(recommender, "not only soul"))
    assert 0.3 < found.count("soul") / len(found) < 0.9


def test_a_negated_description_of_a_genre_leaves_the_rest_of_it_in(recommender):
    found = tracks(recommender, "no calm country")
    energies = [track.energy for track in found if track.artist in SCENES["country"]]
    assert min(energies) > 30 >= min(track.energy for track in found)


def test_a_feeling_alone_asks_for_songs_and_a_shuffle_for_many_styles(recommender):
    assert all(track.vocals > 50 for track in tracks(recommender, "warm, 10 tracks"))
    assert len(set(scenes(tracks(recommender, "shuffle")))) >= 5


def test_a_comparison_is_with_the_named_artist(recommender):
    found = tracks(recommender, "calmer than Radiohead, 10 tracks")
    assert max(track.energy for track in found) < 50
    assert len({track.artist for track in found}) > 3


def test_an_age_asks_for_the_years_of_that_listeners_youth(recommender):
    born = date.today().year - 75
    for words in ("something my 75 year old dad would like", "I'm 75"):
        assert str(parse_description(recommender, words)) == f"{born + 10}-{born + 28}"


def test_it_says_when_the_tracks_go_against_a_wish(library, recommender, tmp_path):
    def notes(recommender):
        description = parse_description(recommender, "calm songs by Nirvana or Radiohead")
        return described_mix(recommender, description, RecommendOptions(length=10)).notes

    assert any("go against “calm”" in note for note in notes(recommender))
    calm = changed(library, tmp_path, "UPDATE tracks SET energy = 10")
    assert not any("go against" in note for note in notes(calm))


def test_an_unwanted_instrument_keeps_out_the_styles_known_for_it(recommender):
    assert not {"rock", "post-punk"} & set(scenes(tracks(recommender, "no guitars, 12 tracks")))


def test_a_mix_like_a_song_keeps_near_its_energy(recommender):
    (song,) = (one for one in recommender.search.catalogue if one.title.startswith("Blue Monday"))
    found = tracks(recommender, "like Blue Monday, 10 tracks")
    assert np.mean([abs(track.energy - song.energy) for track in found]) < 20


def test_a_taste_keeps_the_capitals_of_its_name(tmp_path):
    library = Library.open(tmp_path / "library.db")
    for n in range(40):
        genre = "R&B" if n % 2 else "Techno"
        add_track(library, f"Tune {n}", f"Band {n}", genre_lines=genre)
    library.db.execute("UPDATE tracks SET plays = 9 WHERE id <= 20")
    mixes = for_you(recommender_for(library), RecommendOptions(length=5))
    assert any("R&B" in mix.name for mix in mixes)


def test_a_bare_name_opens_the_mix_and_stages_order_it(recommender):
    assert [track.artist for track in tracks(recommender, "Al Green")][:3] == ["Al Green"] * 3
    energies = [track.energy for track in tracks(recommender, "start calm, end intense")]
    assert max(energies[:4]) < 35 and min(energies[-4:]) > 65
    arch = [track.energy for track in tracks(recommender, "calm, then intense, then calm again")]
    assert max(arch[:2] + arch[-2:]) < 35 and arch[len(arch) // 2] > 65


@pytest.mark.parametrize(
    ("words", "slope"), [("start happy, then build", 1), ("winding down, end cheerful", -1)]
)
def test_a_shape_runs_on_through_the_stages(recommender, words, slope):
    energies = slope * np.array([track.energy for track in tracks(recommender, words)])
    assert np.ptp(energies) > 40 and np.diff(energies).min() > -20


def test_a_tracks_own_year_beats_its_decades_tag(recommender):
    years = [track.year for track in tracks(recommender, "80s by The Cure")]
    assert years == [0] * (EACH - 1)


def test_a_description_that_only_limits_gives_every_match(library, recommender, tmp_path):
    everything = len(SCENE_OF) * EACH
    assert len(tracks(recommender, "added last month")) == everything
    assert len(tracks(recommender, "added last month, 40 tracks")) == 40
    smart = SmartPlaylist(description="never played")
    assert len(set(smart_track_ids(smart, recommender.search, recommender))) == everything
    played = changed(library, tmp_path, "UPDATE tracks SET plays = 1, last_played = 9 WHERE id < 4")
    assert {track.id for track in tracks(played, "not played for a year")} == {1, 2, 3}


def test_what_is_disliked_is_left_out_while_there_is_anything_else(library, tmp_path):
    recommender = changed(
        library,
        tmp_path,
        "UPDATE tracks SET own_rating = 0.2 WHERE id = 2",
        "UPDATE tracks SET skips = 5, plays = 1 WHERE id IN (3, 4)",
        "UPDATE tracks SET own_opinion = 1 WHERE id = 4",
    )
    similar = {one.track.id for one in recommender.similar([1], RecommendOptions(length=100))}
    assert similar & {2, 3, 4} == {4}
    assert not {2, 3} & {track.id for track in tracks(recommender, "post-punk, 34 tracks")}
    only_that = recommender.similar([1], RecommendOptions(only="rating:1"))
    assert [one.track.id for one in only_that] == [2]


@pytest.mark.parametrize(
    "credit", [lambda n: (f"Kelp & Guest {n}", ""), lambda n: (f"Act {n}", "Kelp")]
)
def test_duets_and_one_album_count_against_the_artist_limit(tmp_path, credit):
    library = Library.open(tmp_path / "library.db")
    seed = add_track(library, "Seed", "Kelp", genre_lines="Techno")
    for n in range(10):
        artist, album_artist = credit(n)
        add_track(library, f"Cut {n}", artist, album_artist=album_artist, genre_lines="Techno")
        add_track(library, f"Tune {n}", f"Band {n}", genre_lines="House")
    for other_artists, expected in [(False, 2), (True, 0)]:
        options = RecommendOptions(length=10, other_artists=other_artists)
        found = recommender_for(library).similar([seed.id], options)
        assert sum(one.track.title.startswith("Cut") for one in found) == expected


def test_for_you_follows_what_is_played_often(library, recommender, tmp_path):
    everything = list(recommender.search.catalogue)
    often = ("post-punk", "jazz", "soul")
    heavy = [
        t.id for t, scene in zip(everything, scenes(everything), strict=True) if scene in often
    ]
    listening = changed(
        library,
        tmp_path,
        "UPDATE tracks SET plays = 1",
        f"UPDATE tracks SET plays = 12 WHERE id IN {tuple(heavy[::4])}",
    )
    mixes = {
        mix.name: scenes(one.track for one in mix.explained(listening))
        for mix in for_you(listening, RecommendOptions(length=12))
    }
    assert set(mixes.pop(EVERYTHING)) == set(often)
    assert {found[0] for found in mixes.values()} == set(often)


def test_search_forgives_a_typo(recommender):
    search = recommender.search
    assert without_typos(search, "radiohed creep") == "radiohead creep"
    assert np.count_nonzero(search(without_typos(search, "Nirvnaa"))) == EACH
    for query in ("radiohead", '"radiohed"', "radiohed jones", "zzzzzz"):
        assert without_typos(search, query) == query
    assert query_advice(search, "radiohed") == "Did you mean radiohead?"
