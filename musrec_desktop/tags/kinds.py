"""What a tag describes, and which tags say nearly the same."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Literal, get_args

from musrec_desktop.tags import guide_vocabulary
from musrec_desktop.tags.normalising import tag_name

TagKind = Literal["genre", "mood", "instrument", "voice", "era", "other"]
TAG_KINDS: tuple[TagKind, ...] = get_args(TagKind)

_LISTED: dict[TagKind, str] = {
    "genre": """
        african, afrobeat, alternative, ambient, americana, asian, avant-garde, bachata, baroque,
        big band, big beat, bluegrass, bollywood, bossa nova, breakbeat, celtic, chanson, chillout,
        chiptune, christian, classical, comedy, country, crossover, cumbia, dance, dancehall,
        downtempo, drone, drum and bass, ebm, edm, electro, electronic, electronica, emo, eurobeat,
        eurodance, experimental, fado, flamenco, freestyle, fusion, gabber, garage, glam, glitch,
        gothic, grime, grunge, hard dance, hardstyle, idm, indian, indie, industrial, jungle,
        klezmer, latin,
        lo-fi, lounge, middle eastern, minimal, motown, mpb, musical, new age, easy listening,
        noise, oldies, opera, polka, progressive, psychedelic, r&b, ragtime, reggaeton,
        rock and roll, rockabilly, rocksteady, salsa, samba, schlager, score, screamo,
        singer-songwriter, ska, soundtrack, spoken word, surf, swing, tango, thrash, trap,
        video game music, world, rap, gangsta rap, dub""",
    "mood": """
        aggressive, angry, atmospheric, beautiful, bitter, bittersweet, brooding, calm, catchy,
        cheerful, chill, confident, dark, depressing, depressive, dramatic, dreamy, eerie, elegant,
        emotional, energetic, epic, ethereal, feel good, fun, funny, gloomy, groovy, happy,
        haunting, heavy, hypnotic, intense, melancholic, melancholy, mellow, moody, nostalgic,
        party, passionate, peaceful, playful, powerful, quirky, rebellious, relax, relaxed,
        relaxing, romantic, rowdy, sad, sensual, sexy, smooth, soft, soothing, spiritual, summer,
        sweet, tender, tense, upbeat, uplifting, warm""",
    "instrument": """
        accordion, acoustic, bagpipes, banjo, bass, brass, cello, clarinet, double bass,
        drum machine, drums, fiddle, flute, french horn, glockenspiel, harmonica, harp,
        harpsichord, keyboard, mandolin, marimba, orchestra, orchestral, percussion, pizzicato, sax,
        saxophone, scratching, sitar, strings, synth, synthesizer, tabla, trombone, trumpet,
        ukulele, vibraphone, viola, violin, woodwind, zither""",
    "voice": """
        a cappella, beatboxing, chant, choir, choral, duet, duets, falsetto, female,
        female vocalists, instrumental, male, male vocalists, rapping, speech, vocal, vocals""",
}
_KIND_OF_KEY = {
    tag_name(name).key: kind for kind, names in _LISTED.items() for name in names.split(",")
}
_KIND_OF_GUIDE_SECTION: dict[str, TagKind] = {
    "genres": "genre",
    "moods": "mood",
    "instruments": "instrument",
}
# For the endless compounds, such as "melodic death metal" and "slide guitar".
_PATTERNS: dict[TagKind, re.Pattern[str]] = {
    "era": re.compile(r"^(\d\d)?\d0s$|^(19|20)\d\d$"),
    "genre": re.compile(
        r"(rock|pop|metal|punk|core|wave|step|hop|house|techno|trance|jazz|blues|folk|soul|funk"
        r"|disco|reggae|country|gospel|ambient|classical|industrial|gaze|tronica?|breaks|bop)$"
    ),
    "instrument": re.compile(r"(guitars?|piano|organ)$"),
    "voice": re.compile(r"(vocals?|vocalists?|voices?|fronted)$"),
}
_NEAR_SYNONYMS = """
electronic, electronica | hip-hop, rap | punk, punk rock
psychedelic, psychedelic rock | dance, edm
chillout, chill | calm, relax, relaxing, relaxed, peaceful | sad, melancholic, melancholy
aggressive, angry | choir, choral | orchestra, orchestral | synthpop, electro pop
thrash metal, thrash | female vocalists, female | male vocalists, male | saxophone, sax
"""
_MEANING_OF_KEY = {
    tag_name(name).key: tag_name(group.split(",")[0]).key
    for group in re.split(r"[|\n]", _NEAR_SYNONYMS.strip())
    for name in group.split(",")
}


@lru_cache(maxsize=100_000)
def tag_kind(key: str) -> TagKind:
    matching = (kind for kind, pattern in _PATTERNS.items() if pattern.search(key))
    in_guide = _KIND_OF_GUIDE_SECTION.get(guide_vocabulary.sections().get(key, ""), "other")
    return _KIND_OF_KEY.get(key) or next(matching, in_guide)


def tag_meaning(key: str) -> str:
    """The key that a tag shares with its near-synonyms. In searches they stay apart."""
    return _MEANING_OF_KEY.get(key, key)


def repeats_one_of(key: str, keys: Container[str]) -> bool:
    """Whether it is a near-synonym of a tag whose usual name is among `keys`."""
    return tag_meaning(key) != key and tag_meaning(key) in keys


def is_narrower(key: str, other: str) -> bool:
    """Whether one tag is a kind of the other, as "thrash metal" is of "metal"."""
    return key != other and key.endswith(other) and tag_kind(key) == tag_kind(other) != "voice"


def years_of(key: str) -> range:
    """The years that an era stands for; empty for any other tag."""
    if tag_kind(key) != "era":
        return range(0)
    first = int(key.removesuffix("s"))
    if first < 100:
        first += 1900 if first >= 30 else 2000
    return range(first, first + (10 if key.endswith("s") else 1))
