"""Context7's API, version 2, over libraries held in memory."""

from c7score.text.terms import terms
from tests.formats import records
from tests.standins.server import Reply, StandIn

PER_REPLY = 5


def error(status, code, message="Something went wrong", **headers):
    return Reply({"error": code, "message": message}, status, headers)


class Context7(StandIn):
    KEY = "ctx7sk-dummy-key-for-tests"

    def __init__(self, libraries, delay=0.0):
        super().__init__(delay)
        self.libraries = libraries
        self.moved = {}
        self.unlisted = set()
        """Libraries that are served, but that the search for libraries does not find."""
        self.needs_key = False

    @property
    def environment(self):
        return {"C7SCORE_CONTEXT7_BASE_URL": f"{self.url}/api", "CONTEXT7_API_TOKEN": self.KEY}

    def answer(self, request):
        given = request.headers.get("authorization")
        if given != f"Bearer {self.KEY}" and (given or self.needs_key):
            return error(401, "invalid_api_key", f"Invalid key: {given}")
        if not 1 <= len(request.query.get("query", "")) <= 500:
            return error(400, "validation_error")
        if request.path == "/api/v2/libs/search":
            listed = [
                {
                    "id": name,
                    "title": f"The {name.split('/')[2]} project",
                    "description": "Tide tables",
                }
                for name in self.libraries
                if request.query["libraryName"].lower() in name.lower()
                and name not in self.unlisted
            ]
            return Reply({"results": listed}) if listed else error(404, "no_libraries_found")
        assert (request.path, request.query["type"]) == ("/api/v2/context", "json")
        name = request.query["libraryId"]
        if name in self.moved:
            return Reply({"error": "library_redirected", "redirectUrl": self.moved[name]}, 301)
        if name not in self.libraries:
            return error(404, "library_not_found", "No such library")
        wanted = set(terms(request.query["query"]))
        ranked = [
            (len(wanted.intersection(terms(each.text))), each) for each in self.libraries[name]
        ]
        found = [each for shared, each in sorted(ranked, key=lambda pair: -pair[0]) if shared]
        if not found:
            return error(404, "no_relevant_snippets", "No relevant snippets found for the query")
        found = found[:PER_REPLY]
        info = [
            {"content": each.description, "breadcrumb": each.title, "pageId": each.source}
            for each in found
            if each.prose
        ]
        code = records(each for each in found if not each.prose)
        return Reply({"codeSnippets": code, "infoSnippets": info})
