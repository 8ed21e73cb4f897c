"""Routes that are declared once, for Flask and for the OpenAPI document."""

import inspect
import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple, get_type_hints

import msgspec
from flask import Blueprint, Response, request

from samejob.review.web import context

Handler = Callable[..., Any]
Schema = dict[str, Any]

JSON = "application/json"
_MARKET = {
    "name": "market",
    "in": "query",
    "description": "The first configured market, unless named.",
    "schema": {"type": "string"},
}


class Problem(msgspec.Struct):
    """The body of every error."""

    error: str


class Route(NamedTuple):
    method: str
    path: str
    handler: Handler
    query: Any
    body: Any
    answer: Any
    media: str


class Api:
    """A handler's annotations name its query and its answer, and its docstring is its manual."""

    def __init__(self) -> None:
        self.blueprint = Blueprint("api", __name__)
        self.routes: list[Route] = []

    def route(
        self, method: str, path: str, body: Any = None, media: str = JSON
    ) -> Callable[[Handler], Handler]:
        """`body` is the type of the request's body; `bytes` stands for a file."""

        def register(handler: Handler) -> Handler:
            hints = get_type_hints(handler)
            route = Route(method, path, handler, hints.get("query"), body, hints["return"], media)
            self.routes.append(route)

            def view(**arguments: Any) -> Response:
                if route.query:
                    arguments["query"] = context.fields(request.args, route.query)
                answer = handler(**arguments)
                if media != JSON:
                    return Response(answer, mimetype=media)
                return reply(answer, 202 if getattr(answer, "pending", False) else 200)

            rule = path.replace("{", "<").replace("}", ">")
            self.blueprint.add_url_rule(rule, handler.__name__, view, methods=[method])
            return handler

        return register

    def document(self) -> Schema:
        kinds = [Problem, *(k for r in self.routes for k in (r.query, r.body, r.answer) if k)]
        found, components = msgspec.json.schema_components(
            kinds, ref_template="#/components/schemas/{name}"
        )
        schemas = dict(zip(kinds, found, strict=True))
        paths: dict[str, Schema] = {}
        for route in self.routes:
            query = components[route.query.__name__] if route.query else {}
            operation = _operation(route, schemas, query)
            paths.setdefault(route.path, {})[route.method.lower()] = operation
        return {
            "openapi": "3.1.0",
            "info": {"title": "samejob", "version": version("samejob")},
            "paths": paths,
            "security": [{}, {"token": []}],
            "components": {
                "schemas": components,
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        }


def reply(answer: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(answer), status, mimetype=JSON)


def _operation(route: Route, schemas: dict[Any, Schema], query: Schema) -> Schema:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"\{(\w+)\}", route.path)
    ] + [
        {"name": name, "in": "query", "description": field.get("description", ""), "schema": field}
        for name, field in query.get("properties", {}).items()
    ]
    answer = {route.media: {"schema": schemas[route.answer]} if route.media == JSON else {}}
    responses = {
        "200": {"description": "Done.", "content": answer},
        "default": {"description": "Refused.", "content": {JSON: {"schema": schemas[Problem]}}},
    }
    if hasattr(route.answer, "pending"):
        responses["202"] = {
            "description": "Stored; a worker has yet to apply it.",
            "content": answer,
        }
    operation = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": description,
        "parameters": [*parameters, _MARKET],
        "responses": responses,
    }
    if route.body is bytes:
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": {}}}
    elif route.body:
        content = {JSON: {"schema": schemas[route.body]}}
        operation["requestBody"] = {"required": True, "content": content}
    return operation
