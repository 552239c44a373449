"""The methods' names, kept apart from their code so that `musrec --help` stays quick."""

METHODS = {
    "best": "Sound and tags, learned (best)",
    "mfs": "Tone colour alone",
    "tags": "Known tags",
    "pseudo": "Tags borrowed from tracks that sound alike",
    "concat-lsa": "Tone colour and tags, blended",
    "dynamic-hybrid": "Known tags, topped up with borrowed ones",
}
DEFAULT_METHOD = "best"
