"""The tag services by name, and what the user is asked before any is used."""

TAG_SERVICE = "tag service"  # a setting: the one that the user agreed to, if any
LASTFM, LISTENBRAINZ = "last.fm", "listenbrainz"
TITLES = {LASTFM: "Last.fm", LISTENBRAINZ: "ListenBrainz"}
KEY_PAGE = "https://www.last.fm/api/account/create"
CONSENT = (
    "musrec will send {service} the artist, album and title of your tracks, or their MusicBrainz "
    "ids, to ask for their tags. Where a file has no such names, they are read from its name and "
    "folders. No audio is sent."
)
SCROBBLING_CONSENT = (
    "While you are signed in, musrec tells Last.fm what you play and love, and when. It also reads "
    "your top and loved tracks, to start “For you”."
)
