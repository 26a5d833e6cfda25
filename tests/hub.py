"""A loopback Hugging Face Hub, which follows its documented HTTP API."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

import yaml

TOKEN = "hf_" + "mocktoken" * 4
_ROUTE = re.compile(r"/(?:api/)?(?:(?:models|datasets)/)?([^/]+/[^/]+?)(?:\.git)?(?:/([^/]+)/([^/]+)(?:/(.+))?)?")


@dataclass
class Repository:
    private: bool = False
    gated: bool = False
    commits: dict = field(default_factory=dict)

    @property
    def files(self):
        return next(reversed(self.commits.values()), {})

    def commit(self, files):
        sha = hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()
        self.commits[sha] = self.files | files
        return sha


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(content), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def refuse(self, status, code):
        self.send({"error": code}, status, X_Error_Code=code)

    def answer(self):
        path, server = unquote(urlsplit(self.path).path), self.server
        server.asked.append(path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if self.command == "PUT":
            server.large[hashlib.sha256(body).hexdigest()] = body
            return self.send({})
        if self.command == "POST" and not is_owner:
            return self.send({"error": "Invalid username or password."}, 401)
        if path == "/api/validate-yaml":
            assert yaml.safe_load(json.loads(body)["content"].split("---")[1])["tags"]
            return self.send({})
        if path == "/api/repos/create":
            asked = json.loads(body)
            name = f"{asked['organization']}/{asked['name']}"
            status = 409 if name in server.repositories else 200
            server.repositories.setdefault(
                name, Repository(asked.get("private") or asked.get("visibility") == "private")
            )
            return self.send({"url": f"{server.url}/{'datasets/' * (asked.get('type') == 'dataset')}{name}"}, status)
        name, verb, revision, file = route.groups() if (route := _ROUTE.fullmatch(path)) else [None] * 4
        repository = server.repositories.get(name)
        if not repository or (repository.private and not is_owner):
            return self.refuse(404 if is_owner else 401, "RepoNotFound")
        if self.command == "POST":
            return self.write(name, repository, verb, body)
        sha = next(reversed(repository.commits), "0" * 40) if revision in (None, "main") else revision
        if repository.commits and sha not in repository.commits:
            return self.refuse(404, "RevisionNotFound")
        return self.read(name, repository, verb, sha, file)

    def write(self, name, repository, verb, body):
        if verb == "preupload":
            paths = [one["path"] for one in json.loads(body)["files"]]
            modes = {path: "lfs" if path.endswith((".safetensors", ".onnx")) else "regular" for path in paths}
            return self.send({"files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]})
        if verb == "info":
            upload = {"actions": {"upload": {"href": f"{self.server.url}/lfs"}}}
            return self.send({"transfer": "basic", "objects": [one | upload for one in json.loads(body)["objects"]]})
        added = [json.loads(line)["value"] for line in body.splitlines()[1:]]
        large = self.server.large
        sha = repository.commit({f["path"]: large.get(f.get("oid")) or base64.b64decode(f["content"]) for f in added})
        return self.send({"commitUrl": f"{self.server.url}/{name}/commit/{sha}", "commitOid": sha})

    def read(self, name, repository, verb, sha, file):
        files = repository.commits.get(sha, {})
        oids = {path: hashlib.sha1(content).hexdigest() for path, content in files.items()}
        if verb in (None, "revision"):
            siblings = [{"rfilename": path} for path in files]
            return self.send({"id": name, "sha": sha, "private": repository.private, "siblings": siblings})
        if verb == "tree" and not file:
            return self.send([{"type": "file", "path": p, "size": len(files[p]), "oid": oids[p]} for p in files])
        if repository.gated:
            return self.refuse(403, "GatedRepo")
        if file not in files:
            return self.send({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=sha)
        return self.send(files[file], ETag=f'"{oids[file]}"', X_Repo_Commit=sha)

    do_GET = do_HEAD = do_POST = do_PUT = answer
