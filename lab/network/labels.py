"""The built-in vocabulary, and where each tag's reference labels come from."""

import re
from dataclasses import dataclass

import numpy as np

from lab.corpus import Clip
from lab.hetrec import Hetrec
from musrec_desktop.tags.normalising import tag_name

LEAST_VOTES = 4  # an artist with fewer Last.fm tags says nothing by lacking one


@dataclass(frozen=True)
class Candidate:
    """A tag that may enter the vocabulary. Patterns match the clips' genres and moods."""

    name: str
    genres: str = ""
    moods: str = ""
    instrument: str = ""  # a MagnaTagATune tag of the teacher's, where people's labels are too few


_LASTFM_ONLY = """
alternative, alternative rock, indie, indie rock, indie pop, classic rock, hard rock, punk,
punk rock, post-punk, metal, heavy metal, thrash metal, death metal, power metal, speed metal,
melodic death metal, symphonic metal, alternative metal, hardcore, progressive rock, psychedelic,
psychedelic rock, soft rock, grunge, garage rock, shoegaze, dream pop, lo-fi, rock and roll,
oldies, electronica, electro pop, chillout, lounge, acoustic, instrumental, female vocalists,
male vocalists, ballad, epic, 50s, 60s, 70s, 80s, 90s, 00s, piano, guitar
"""
_GENRES = {
    "rock": "rock$|rock-",
    "pop": "^pop($|-)|-pop|jpop",
    "electronic": "^electronic($|-)|-electronic",
    "jazz": "(^|-)jazz($|-)",
    "blues": "blues",
    "country": "country",
    "folk": "folk",
    "classical": "(^|-)classical",
    "hip-hop": "hip-?hop|rap$|crunk|gfunk|turntablism",
    "rap": "rap$|crunk|gfunk",
    "soul": "soul|^r&b",
    "r&b": "^r&b|soulrb|newjackswing|nusoul",
    "reggae": "reggae",
    "latin": "^latin$",
    "world": "international|^world",
    "new age": "new ?age",
    "easy listening": "easy listening",
    "spoken word": "spoken",
    "soundtrack": "stage & screen",
    "experimental": "experimental|avant-garde|concrete|collage",
    "singer-songwriter": "songwriter",
    "ambient": "ambient|illbient",
    "trance": "trance$|goa$",
    "psytrance": "goa|psychedelictrance|psytekk",
    "house": "house$",
    "techno": "techno$",
    "dance": "euro(dance|beat)|nrg|anthem|vocalhouse|technodance",
    "drum and bass": "jungle|dnb|[dkz]step|trancestep|liquidfunk|neurofunk|darkcore",
    "breakbeat": "breaks$|bigbeat",
    "disco": "disco",
    "funk": "electrofunk|gfunk|funkyhouse",
    "hard dance": "gabber|hardstyle|happyhardcore|rotterdam"
    "|speedcore|terrorcore|hardhouse|hardtrance",
    "electro": "^(nu)?electro(funk)?$|synthtron|miamibass",
    "synthpop": "synthpop|futurepop|earlysynth",
    "new wave": "newwave|coldwave",
    "industrial": "industrial",
    "ebm": "ebm|futurepop|newbeat",
    "gothic": "^goth|darkwave",
    "darkwave": "darkwave|coldwave|darksynth",
    "idm": "idm|glitch",
    "trip-hop": "triphop|abstracthiphop",
    "downtempo": "downbeat|triphop|acidjazz|nujazz",
    "noise": "noize|powerelectronics",
    "minimal": "minimal|microhouse",
    "eurodance": "euro(dance|beat)",
}
_MOODS = {
    "aggressive": "aggressive|angry|hostile|fierce|harsh|volatile|confrontational|malevolent",
    "sad": "^sad|gloomy|somber|bleak|weary|distraught",
    "melancholic": "melanchol|wistful|bittersweet|poignant|autumnal|plaintive",
    "happy": "happy|joyous|cheerful|giddy|carefree|gleeful|sunny|summery",
    "calm": "calm|peaceful|soothing|quiet|relaxed",
    "mellow": "mellow|laid-back|lazy|gentle|^soft",
    "dark": "ominous|menacing|brooding|nihilistic|unsettling|eerie|macabre",
    "energetic": "energetic|exciting|rousing|boisterous|rowdy|lively|rollicking|exuberant",
    "intense": "intense|fiery|visceral|urgent|uncompromising",
    "tense": "^tense|anxious|nervous|jittery|paranoid",
    "dreamy": "dreamy|ethereal|hypnotic|atmospheric",
    "romantic": "romantic|sentimental|intimate|sensual",
    "playful": "playful|silly|humorous|whimsical|campy|quirky|^fun",
    "elegant": "elegant|refined|sophisticated|stately|delicate",
}
_INSTRUMENTS = (
    "strings",
    "violin",
    "cello",
    "flute",
    "harp",
    "harpsichord",
    "sitar",
    "choir",
    "opera",
)

CANDIDATES = [
    *(Candidate(name.strip()) for name in _LASTFM_ONLY.split(",")),
    *(Candidate(name, genres=pattern) for name, pattern in _GENRES.items()),
    *(Candidate(name, moods=pattern) for name, pattern in _MOODS.items()),
    *(Candidate(name, instrument=name) for name in _INSTRUMENTS),
]


def lastfm_labels(candidate: Candidate, clips: list[Clip], hetrec: Hetrec) -> np.ndarray:
    """1 or 0 for each clip, or NaN where the source is silent."""
    key = tag_name(candidate.name).key
    votes = [hetrec.votes.get(clip.hetrec_id, {}) for clip in clips]
    return np.array(
        [key in own if sum(own.values()) >= LEAST_VOTES else np.nan for own in votes], float
    )


def catalogue_labels(candidate: Candidate, clips: list[Clip]) -> np.ndarray:
    """The same from the clips' own genres or moods. A source that never uses a label is silent."""
    labels = np.full(len(clips), np.nan)
    if pattern := candidate.genres or candidate.moods:
        words = [clip.genres if candidate.genres else clip.moods for clip in clips]
        hits = np.array([any(re.search(pattern, word.lower()) for word in own) for own in words])
        sources = np.array([clip.source for clip in clips])
        labelled = np.array(list(map(bool, words)))
        for source in np.unique(sources):
            rows = (sources == source) & labelled
            if hits[rows].sum() >= 4:
                labels[rows] = hits[rows]
    return labels
