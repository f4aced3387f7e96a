"""Zotero, Readwise and YouTube, each on a loopback port. Set `fault` to a function that may replace a reply."""

import json
from dataclasses import replace
from html import escape
from itertools import count

from tests.support.loopback import Loopback, Response


def cut(response):
    """The connection ends halfway through the body."""
    body = response.body.encode()
    return replace(response, body=body[: len(body) // 2], headers=response.headers | {"Content-Length": str(len(body))})


class App(Loopback):
    name = ""
    base = ""

    def fault(self, request, response):
        return None

    def use(self, monkeypatch):
        monkeypatch.setenv(f"RESEARCHWIKI_{self.name}_URL", self.url + self.base)
        return self

    def respond(self, request):
        response = self.answer(request)
        return self.fault(request, response) or response


class Zotero(App):
    """Its versions never change, as in a library that is not synced."""

    name, base = "ZOTERO", "/api"

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.page_size = None
        self.library = "users/0"  # where things are added
        self.items, self.collections, self.files, self.groups = [], [], {}, {}
        self._numbers = count(1)

    def collection(self, name, parent=None):
        return self._new(self.collections, name=name, parentCollection=parent["key"] if parent else False)

    def item(self, title, *, authors=("Ada Example",), tags=(), within=(), **fields):
        names = (name.rpartition(" ") for name in authors)
        usual = {
            "itemType": "journalArticle",
            "title": title,
            "creators": [{"creatorType": "author", "firstName": first, "lastName": last} for first, _, last in names],
            "tags": [{"tag": tag} for tag in tags],
            "collections": [each["key"] for each in within],
        }
        return self._new(self.items, **usual | fields)

    def attach(self, parent, content, name="Ä paper #1.pdf", content_type="application/pdf"):
        """With no content, the file has not been downloaded."""
        fields = {"linkMode": "imported_file", "contentType": content_type, "filename": name, "title": name}
        attachment = self._child(parent, itemType="attachment", **fields)
        path = self.files[attachment["key"]] = self.folder / attachment["key"] / name
        path.parent.mkdir(parents=True)
        if content:
            path.write_bytes(content)
        return attachment

    def note(self, parent, html):
        return self._child(parent, itemType="note", note=html)

    def annotate(self, attachment, text, page=1, comment=""):
        return self._child(
            attachment,
            itemType="annotation",
            annotationType="highlight",
            annotationText=text,
            annotationComment=comment,
            annotationPageLabel=str(page + 100),
            annotationPosition=json.dumps({"pageIndex": page - 1, "rects": [[0, 0, 9, 9]]}),
        )

    def _child(self, parent, **fields):
        return self._new(self.items, **fields, **({"parentItem": parent["key"]} if parent else {}))

    def _new(self, things, **fields):
        data = {"key": f"K{next(self._numbers):07}", "version": 0, "dateAdded": "2026-01-01T00:00:00Z", **fields}
        things.append((self.library, data))
        return data

    def answer(self, request):
        _, _, kind, number, what, *rest = request.path.split("/")
        if what == "groups":
            return Response(json.dumps([{"id": id_, "data": {"name": name}} for id_, name in self.groups.items()]))
        if rest[1:] == ["file", "view", "url"]:
            return Response(self.files[rest[0]].as_uri(), content_type="text/plain")
        things = self.items if what == "items" else self.collections
        found = [data for library, data in things if library == f"{kind}/{number}"]
        found = [data for data in found if request.query.get("itemType") in (None, data.get("itemType"))]
        start, size = int(request.query.get("start", 0)), self.page_size or int(request.query["limit"])
        page = [{"key": data["key"], "version": 0, "links": {}, "data": data} for data in found[start : start + size]]
        return Response(json.dumps(page), headers={"Total-Results": str(len(found))})


class Readwise(App):
    """One book a page."""

    name = "READWISE"

    def __init__(self):
        super().__init__()
        self.books = {}
        self.now = "2026-06-01T00:00:00+00:00"

    def use(self, monkeypatch):
        monkeypatch.setenv("RESEARCHWIKI_READWISE_KEY", "s3cret")
        return super().use(monkeypatch)

    def highlight(self, title, text, author="Ada Example", url=None, **fields):
        about = {"user_book_id": len(self.books) + 1, "title": title, "author": author, "source_url": url}
        marked = {"text": text, "note": "", "location": 7, "location_type": "page", "updated_at": self.now} | fields
        self.books.setdefault(title, about | {"highlights": []})["highlights"].append(marked)
        return marked

    def answer(self, request):
        if request.headers.get("authorization") != "Token s3cret":
            return Response('{"detail": "Invalid token."}', 401)
        if request.path != "/api/v2/export/":
            return Response(status=404)
        since, ids = request.query.get("updatedAfter", ""), request.query.get("ids")
        books = [
            book | {"highlights": changed}
            for book in self.books.values()
            if (changed := [each for each in book["highlights"] if each["updated_at"] > since])
            and (not ids or str(book["user_book_id"]) in ids.split(","))
        ]
        start = int(request.query.get("pageCursor", 0))
        cursor = start + 1 if start + 1 < len(books) else None
        return Response(json.dumps({"results": books[start : start + 1], "nextPageCursor": cursor}))


class YouTube(App):
    name = "YOUTUBE"

    def __init__(self, lines):
        super().__init__()
        self.lines = lines  # the second at which each begins, and its text
        track = {"baseUrl": "https://www.youtube.com/api/timedtext?lang=en", "languageCode": "en"}
        self.player = {
            "playabilityStatus": {"status": "OK"},
            "videoDetails": {"title": "Why Kettles Sing", "author": "Ada Example"},
            "captions": {
                "playerCaptionsTracklistRenderer": {
                    "captionTracks": [track | {"name": {"runs": [{"text": "English"}]}}]
                }
            },
        }

    def answer(self, request):
        if request.path == "/watch":
            return Response('<script>{"INNERTUBE_API_KEY": "abc"}</script>', content_type="text/html")
        if request.path == "/youtubei/v1/player":
            return Response(json.dumps(self.player))
        said = "".join(f'<text start="{at}" dur="9">{escape(escape(text))}</text>' for at, text in self.lines)
        return Response(f"<transcript>{said}</transcript>", content_type="text/xml")
