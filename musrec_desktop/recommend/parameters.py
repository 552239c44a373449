"""The parameters of `best`, each with the evidence for it.

Brackets give a figure of `python -m lab.evaluation.ablations DATA` and how it changes without the
step. That scores the training clips by heads that never saw their artists. A bare name, such as
"named", is nDCG in that kind of library, and "cold" that of its lesser-known seeds. "Found" is
their artists' share of the results, "p5" the precision of five tags, "AP" the genres' average
precision, and "right" the precision of the sure genres.
"Unmeasured" marks a step that those clips cannot test, as they have no albums, owner or songs.
"""

# Blending. A source's share of a track's description goes by how many tags it is worth.
SOUND_WORTH_IN_TAGS = 2.0
GUIDE_WORTH_IN_TAGS = 8.0  # [named -0.007 at half of this]
HEARD_TAG_SHARE = 0.75  # of the factors from sound, through the built-in tags [half cold -0.021]
HEARD_WEIGHT_BY_KIND = {"genre": 1.0, "era": 1.0, "voice": 0.3, "mood": 0.3, "instrument": 0.2}
CONCEPTS = 40
CONCEPT_WEIGHT = 0.55  # [half named -0.016]
SOUND_WEIGHT = 0.35  # it also tells an artist's ballads from their rockers [genre -0.019]
SOUND_FADE = 0.75  # the share of that weight which full trust takes away [all -0.013]
YEAR_WEIGHT = 0.2  # [years -0.014]
YEARS_AROUND = 120  # the circle on which years lie
# Of their share of the library, for lesser-known tracks [half named, genre found -0.093].
FAIR_SHARE = 0.75
MOST_NUMBERS = 9_600_000  # in all vectors together, above which they are shortened
FEWEST_COMPONENTS = 96  # on 735 training clips, these kept 97% of the nearest ten

# Doubting a known tag that the track does not sound like [mistagged -0.015].
INDICATORS_PER_TAG = 5  # built-in tags that go with it
PLAUSIBLE_SHARE = 0.1  # of the usual track's chances of those, under which doubt begins
LEAST_BELIEF = 0.1

# The regression on the library's described tracks [half named -0.023].
REGRESSION_PENALTY = 3.0
TRUST_POWER = 2  # of a track's weight there, so that a lone genre teaches little beside rich tags
KERNEL_WIDTH = 0.35
LANDMARKS = 256
FOLDS = 6
MOST_TRAINING_ROWS = 20_000
LEARNED_TAGS = 1000  # the library's commonest
LEARNED_GUIDE_TAGS = 100  # of those, from the guide alone; more would slow a first refit

# The artist guide. Of its broad genres, well-tagged artists' listeners gave over 0.9, of its
# styles 0.94 at the first place and 0.6 at the fifth, and of its decades about half.
GUIDE_CHANCE_BY_RANK = tuple(0.95 - 0.05 * rank for rank in range(12))
LISTENERS_SAY = 1.0  # in which of those tags come first [named p5 -0.056]
UNCOMMON_TAG_ODDS = 0.25  # for a tag that HetRec's listeners seldom use
LEAST_LISTED_CHANCE = 0.45  # their say takes no tag lower, so that searches still find it
GUIDE_GUEST_SHARE = 0.6  # for a track's second artist; unmeasured
IMPLIED_GENRE_SHARE = 0.5  # of a style's chance, for its broad genre [named p5 -0.012]
SIMILAR_ARTISTS_GENRE_SHARE = 0.7  # [named AP -0.003, right -0.005]
SIMILAR_ARTISTS_TAG_WEIGHT = 1.0  # against the artist's own [named -0.024]
GUIDE_LINK_WEIGHT = 0.1  # in a query [named -0.006]
GUIDE_POPULARITY_WEIGHT = 0.03  # [named -0.027]
UNLISTED_ODDS = 0.2  # for a genre, era or gender that it does not list [named right -0.045]
GUIDE_FADE = 0.5  # the share of its chances that fully trusted known tags take away; unmeasured
# The power of a track's chance over the typical one, by which its own sound weakens a tag. The
# truth is by artist, so this shows little [named AP -0.006].
SOUND_SAY_BY_KIND = {"genre": 0.04, "instrument": 0.5, "mood": 1.0}

# A namesake has under this share of the typical chances of its entry's genres. That is so for 1%
# of the training artists, some of them real namesakes, and for a third given a random entry.
NAMESAKE_FIT = 0.04
LONE_NAMESAKE_FIT = 0.02  # for an artist with a single track
LEAST_JUDGED_CHANCE = 0.1  # an entry whose genres are typically fainter than this always stands

# The guide's say in the measures. Of 74 jazz clips that the network trained on, 8 are taken for
# sung without it and 3 with it, of which one is. No tempi of these styles are annotated, so
# their limits are unmeasured.
INSTRUMENTALISTS_SUNG_ODDS = 0.05
TEMPO_STYLE_CHANCE = 0.7  # the sum of the styles' chances, from which a track is of them
FAST_STYLES = ("punk", "punkrock", "hardcore", "thrashmetal", "drumandbass", "jungle")
FAST_STYLE_ENERGY = 70  # a calmer track may really be slow
FAST_STYLE_LEAST_BPM = 105
SLOW_STYLES = ("hiphop",)
SLOW_STYLE_MOST_BPM = 160

# Moving a track's chances towards its album's and its artist's [none AP -0.039].
ALBUM_SHARE = 0.4
ARTIST_SHARE = 0.3
# An album keeps to its genre and its time, far more than to one mood or one singer.
POOLING_BY_KIND = {"genre": 1.0, "era": 1.0, "instrument": 0.4, "mood": 0.25, "voice": 0.25}
# The power added to their odds. For artists with three clips or more, listeners' agreement with the
# genres pooled to about 0.67 is 0.84 without it, and 0.76 with it. It does make two country singers
# surely "folk" [none sure -0.053, right +0.091].
POOLED_SHARPENING = 0.15
UNDECIDED_CHANCE = 0.2  # which that leaves as it is

# Which inferred tags are kept.
TAGS_KEPT = 32  # [named AP -0.004 with 24]
WEAKEST_TAG = 0.02  # [named AP -0.006 from 0.05]
# The training clips end in about 2010, so the heads take all newer music for one of these.
UNTOLD_DECADES = ("90s", "00s")
# The heads take a quarter of women for men at 0.6, and a thirtieth at 0.94.
LEAST_GENDER_CHANCES = {"femalevocalists": 0.6, "malevocalists": 0.94}
# Most tracks have one of these for certain, which would otherwise head every list of tags.
VOICE_CEILINGS = {"femalevocalists": 0.75, "malevocalists": 0.5, "instrumental": 0.75}

# An album's known tags, lent to its untagged tracks; unmeasured.
TAGS_LENT = 12
LENT_SHARE = 0.7

# The owner's tags, spread to tracks that sound alike; unmeasured.
PROTOTYPES_PER_TAG = 6  # for those given, and again for those rejected
PROTOTYPE_COSINES = (0.45, 0.9)  # between sound vectors: from unlike to alike
HALF_SURE_EXAMPLES = 2

# Factors from the services' lists and the owner's listening [lists -0.013].
LISTENER_FACTORS = 48
FACTOR_LENGTH = 0.45  # under that of a well-tagged track's vector
# These four matter only where some artists have no list of their own; unmeasured.
LISTED_BY_WEIGHT = 0.5  # for standing in another's list, against having them in one's own
HALF_TRUSTED_LINKS = 3.0  # the sum of an artist's squared link weights
FACTOR_PENALTY = 1.0
FACTOR_BIAS = 0.3

# What the services' lists add in a query.
MUTUAL_LINK_WEIGHT = 0.05  # nothing on the clips, but 0.006 among 1,400 artists without sound
POPULARITY_WEIGHT = 0.055  # [lists -0.011]
LEAST_POPULARITY_SPREAD = 0.5  # a handful of lists must not make anybody very popular
SONG_LINK_WEIGHT = 0.15  # unmeasured
