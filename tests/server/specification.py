"""Checking replies against OpenSubsonic's schema, which is not part of this project.

OPENSUBSONIC_SCHEMA names `openapi/openapi.json` in a checkout of opensubsonic/open-subsonic-api.
"""

import json
import os
from functools import cache
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import url2pathname

from jsonschema import Draft4Validator
from referencing import Registry
from referencing.jsonschema import DRAFT4

SCHEMA = os.environ.get("OPENSUBSONIC_SCHEMA")
_ANY_REPLY = "../schemas/SubsonicResponse.json"


@cache
def _resource(uri):
    path = Path(url2pathname(uri.removeprefix("file://")))
    return DRAFT4.create_resource(json.loads(path.read_bytes()))


def _followed(uri, node):
    """The node, or the document that it refers to, with the address that its links start from."""
    if "$ref" not in node:
        return uri, node
    uri = urljoin(uri, node["$ref"])
    return uri, _resource(uri).contents


def specified_endpoints():
    root = Path(SCHEMA).absolute().as_uri()
    paths = _resource(root).contents["paths"]
    return {path.removeprefix("/rest/"): _followed(root, node) for path, node in paths.items()}


@cache
def _validator(endpoint):
    uri, operations = specified_endpoints()[endpoint]
    uri, response = _followed(
        uri, (operations.get("get") or operations["post"])["responses"]["200"]
    )
    reference = (
        response.get("content", {}).get("application/json", {}).get("schema", {}).get("$ref")
    )
    target = urljoin(uri, reference or _ANY_REPLY)  # an endpoint for files has only errors in JSON
    return Draft4Validator({"$ref": target}, registry=Registry(retrieve=_resource))


def check_reply(endpoint, document):
    """Raise ValidationError unless the JSON fits. Without the schema, it checks nothing."""
    if SCHEMA:
        _validator(endpoint if endpoint in specified_endpoints() else "ping").validate(document)
