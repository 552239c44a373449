"""The tags that may be built in, and what each is learned from."""

from dataclasses import dataclass, replace

from musrec_desktop.tags.kinds import TagKind, tag_kind
from musrec_desktop.tags.normalising import tag_name


@dataclass(frozen=True)
class Candidate:
    """Last.fm's and musicnn's tags of the same name are always used too."""

    name: str
    pattern: str = ""  # matches the clips' moods if this is a mood, or else their genres
    yamnet: tuple[str, ...] = ()  # classes
    musicnn: tuple[str, ...] = ()  # further tags
    broad: bool = False  # a genre at the top of a record shop's tree

    @property
    def key(self) -> str:
        return tag_name(self.name).key

    @property
    def kind(self) -> TagKind:
        return tag_kind(self.key)


def _tag(name: str, pattern: str = "", yamnet: str = "", musicnn: str = "") -> Candidate:
    return Candidate(
        name, pattern, *(tuple(filter(None, names.split("; "))) for names in (yamnet, musicnn))
    )


SUNG_TAGS = ("female vocalists", "male vocalists")
_BROAD_GENRES = [
    _tag("rock", "(?<!pop/)rock$|rock-", "Rock music"),
    _tag("pop", "^pop($|-)|-pop|jpop", "Pop music"),
    _tag("metal", "", "Heavy metal"),
    _tag("punk", "", "Punk rock"),
    _tag("electronic", "^electronic($|-)|-electronic", "Electronic music"),
    _tag("hip-hop", "hip-?hop|rap$|crunk|gfunk|turntablism", "Hip hop music; Rapping"),
    _tag("soul", "soul|^r&b", "Soul music"),
    _tag("funk", "", "Funk"),
    _tag("disco", "disco$", "Disco"),
    _tag("jazz", "(^|-)jazz($|-)", "Jazz"),
    _tag("blues", "blues", "Blues"),
    _tag("country", "country", "Country"),
    _tag("folk", "folk", "Folk music"),
    _tag("reggae", "reggae", "Reggae"),
    _tag("latin", "^latin$", "Music of Latin America"),
    _tag("classical", "(^|-)classical", "Classical music"),
    _tag("ambient", "ambient$|illbient", "Ambient music"),
    _tag("gospel", "religious", "Gospel music"),
]
_GENRES = [
    _tag("rap", "rap$|crunk|gfunk", "Rapping", "Hip-Hop"),
    _tag("gangsta rap", "gangstarap|gfunk|crunk|dirtysouth|westcoast", "Rapping", "Hip-Hop"),
    _tag("r&b", "^r&b|soulrb|newjackswing|nusoul", "Rhythm and blues"),
    _tag("new age", "new ?age", "New-age music"),
    _tag("easy listening", "easy listening"),
    _tag("spoken word", "spoken", "Speech"),
    _tag("experimental", "experimental|avant-garde|concrete|collage"),
    _tag("singer-songwriter", "songwriter", "", "folk; acoustic"),
    _tag("trance", "trance$|goa$", "Trance music"),
    _tag("psytrance", "goa|psychedelictrance|psytekk", "Trance music"),
    _tag("house", "house$", "House music"),
    _tag("techno", "techno$", "Techno"),
    _tag("dance", "euro(dance|beat)|nrg|anthem|vocalhouse|technodance", "Dance music"),
    _tag("drum and bass", "jungle|dnb|[dkz]step|trancestep|liquidfunk|neurofunk", "Drum and bass"),
    _tag("dubstep", "", "Dubstep"),
    _tag("breakbeat", "breaks$|bigbeat"),
    _tag("hard dance", "gabber|rotterdam|(speed|terror)core|hard(core|house|style|trance)"),
    _tag("electro", "^(nu)?electro(funk)?$|synthtron|miamibass"),
    _tag("electronica", "", "Electronica"),
    _tag("synthpop", "synthpop|futurepop|earlysynth", "", "80s; electronic"),
    _tag("new wave", "newwave|coldwave", "", "80s"),
    _tag("industrial", "industrial"),
    _tag("ebm", "ebm|futurepop|newbeat"),
    _tag("gothic", "^goth|darkwave"),
    _tag("darkwave", "darkwave|coldwave|darksynth"),
    _tag("dark ambient", "darkambient", "Scary music", "ambient"),
    _tag("idm", "idm|glitch"),
    _tag("trip-hop", "triphop|abstracthiphop", "", "chillout"),
    _tag("downtempo", "downbeat|triphop|acidjazz|nujazz", "", "chillout"),
    _tag("nu jazz", "acidjazz|nujazz", "", "chillout; jazz"),
    _tag("noise", "noize|powerelectronics"),
    _tag("minimal", "minimal|microhouse"),
    _tag("eurodance", "euro(dance|beat)", "", "dance"),
    _tag("grunge", "", "Grunge", "alternative rock"),
    _tag("progressive rock", "", "Progressive rock"),
    _tag("psychedelic rock", "", "Psychedelic rock", "classic rock"),
    _tag("rock and roll", "", "Rock and roll", "oldies"),
    _tag("punk rock", "", "Punk rock", "punk"),
    _tag("hardcore", "", "Angry music", "punk; metal"),
    *(_tag(f"{style} metal", "", "Heavy metal", "metal") for style in ("thrash", "death", "power")),
    _tag("ska", "", "Ska"),
    _tag("salsa", "", "Salsa music"),
    _tag("flamenco", "", "Flamenco"),
    _tag("bluegrass", "", "Bluegrass"),
    _tag("swing", "", "Swing music"),
    _tag("afrobeat", "", "Afrobeat"),
    _tag("african", "", "Music of Africa"),
    _tag("indian", "", "Music of Bollywood; Carnatic music"),
    _tag("middle eastern", "", "Middle Eastern music"),
    _tag("soundtrack", "", "Soundtrack music; Theme music"),
    _tag("opera", "", "Opera"),
    _tag("video game music", "", "Video game music"),
]
_MOODS = [
    _tag("aggressive", "aggressive|angry|hostile|fierce|harsh|volatile|confrontational|malevolent"),
    _tag("sad", "^sad|gloomy|somber|bleak|weary|distraught", "Sad music"),
    _tag("melancholic", "melanchol|wistful|bittersweet|poignant|autumnal|plaintive", "", "sad"),
    _tag("happy", "happy|joyous|cheerful|giddy|carefree|gleeful|sunny|summery", "Happy music"),
    _tag("calm", "calm|peaceful|soothing|quiet|relaxed"),
    _tag("mellow", "mellow|laid-back|lazy|gentle|^soft"),
    _tag("dark", "ominous|menacing|brooding|nihilistic|unsettling|eerie|macabre", "Scary music"),
    _tag("energetic", "energetic|exciting|rousing|boisterous|rowdy|lively|rollicking|exuberant"),
    _tag("intense", "intense|fiery|visceral|urgent|uncompromising"),
    _tag("tense", "^tense|anxious|nervous|jittery|paranoid"),
    _tag("dreamy", "dreamy|ethereal|hypnotic|atmospheric"),
    _tag("romantic", "romantic|sentimental|intimate", "Tender music"),
    _tag("playful", "playful|silly|humorous|whimsical|campy|quirky|^fun"),
    _tag("elegant", "elegant|refined|sophisticated|stately"),
    _tag("tender", "sweet$|delicate|precious|innocent", "Tender music"),
    _tag("sexy", "sexy|sexual|sensual|sleazy"),
    _tag("rebellious", "rebellious|reckless|outrageous|trashy|brash"),
    _tag("party", "celebratory|hedonistic|^fun|exciting"),
]
_INSTRUMENTS = {
    "guitar": "Guitar", "acoustic guitar": "Acoustic guitar", "electric guitar": "Electric guitar",
    "steel guitar": "Steel guitar, slide guitar", "banjo": "Banjo", "mandolin": "Mandolin",
    "ukulele": "Ukulele", "sitar": "Sitar", "harp": "Harp", "piano": "Piano",
    "electric piano": "Electric piano", "organ": "Organ", "harpsichord": "Harpsichord",
    "synthesizer": "Synthesizer", "drum machine": "Drum machine", "drums": "Drum kit",
    "percussion": "Percussion", "marimba": "Marimba, xylophone", "glockenspiel": "Glockenspiel",
    "vibraphone": "Vibraphone", "orchestra": "Orchestra", "strings": "String section",
    "violin": "Violin, fiddle", "cello": "Cello", "double bass": "Double bass",
    "brass": "Brass instrument", "trumpet": "Trumpet", "trombone": "Trombone",
    "french horn": "French horn", "saxophone": "Saxophone", "clarinet": "Clarinet",
    "flute": "Flute", "harmonica": "Harmonica", "accordion": "Accordion",
    "scratching": "Scratching (performance technique)",
}  # fmt: skip
_VOICES = [
    *map(_tag, SUNG_TAGS),
    _tag("instrumental"),
    _tag("choir", "", "Choir"),
    _tag("chant", "", "Chant"),
    _tag("a cappella", "", "A capella"),
]
_BY_NAME_ALONE = """
alternative, alternative rock, indie, indie rock, indie pop, classic rock, hard rock, post-punk,
heavy metal, speed metal, melodic death metal, symphonic metal, alternative metal, metalcore,
psychedelic, soft rock, garage rock, dream pop, lo-fi, oldies, electro pop, chillout, lounge,
acoustic, 50s, 60s, 70s, 80s, 90s, 00s
"""

CANDIDATES = [
    *(replace(genre, broad=True) for genre in _BROAD_GENRES),
    *_GENRES,
    *_MOODS,
    *(_tag(name, "", yamnet) for name, yamnet in _INSTRUMENTS.items()),
    *_VOICES,
    *(_tag(name.strip()) for name in _BY_NAME_ALONE.split(",")),
]
DIRECT_TARGETS = [*(candidate.name for candidate in CANDIDATES), "vocals", "energy", "valence"]
