"""The methods' names, apart from their code so that `musrec --help` stays quick."""

METHODS = {
    "best": "Sound and tags, learned (best)",
    "mfs": "Texture (MFS)",
    "tags": "Known tags",
    "pseudo": "Pseudo-tags",
    "concat-lsa": "Texture and tags (LSA)",
    "dynamic-hybrid": "Dynamic hybrid",
}
DEFAULT_METHOD = "best"
