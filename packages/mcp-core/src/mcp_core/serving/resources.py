"""What a client can read besides tools' results: the views, and the files that tools wrote for this caller."""

import asyncio
from base64 import b64encode
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.apps import APP_MIME_TYPE

from mcp_core.serving.offering import Offering
from mcp_core.state.files import Files

Context = ServerRequestContext[Any]

# The system's own table is the registry on Windows, where a CSV file is Excel's.
FILE_TYPES = {".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".csv": "text/csv"}


def key_id_of(context: Context) -> str | None:
    return context.request.scope.get("rynok.key_id") if context.request else None


class Resources:
    def __init__(self, offering: Offering) -> None:
        self._runtime = offering.runtime
        self._folders = {operation.source.files for operation in offering.tools if operation.source.files}
        self.views = {operation.view.uri: operation.view for operation in offering.tools if operation.view}

    async def listed(self, context: Context, params: object) -> types.ListResourcesResult:
        views = [types.Resource(uri=uri, name=uri, mime_type=APP_MIME_TYPE) for uri in self.views]
        files = [
            types.Resource(uri=uri, name=path.name, mime_type=FILE_TYPES.get(path.suffix))
            for uri, path in (await self._files(context)).items()
        ]
        return types.ListResourcesResult(resources=views + files)

    async def templates(self, context: Context, params: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read(self, context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        uri = params.uri
        if uri in self.views:
            return types.ReadResourceResult(contents=[self._view(uri)])
        if not (path := (await self._files(context)).get(uri)):
            raise MCPError(types.INVALID_PARAMS, "Unknown resource", {"uri": uri})
        blob = b64encode(await asyncio.to_thread(path.read_bytes)).decode()
        file = types.BlobResourceContents(uri=uri, mime_type=FILE_TYPES.get(path.suffix), blob=blob)
        return types.ReadResourceResult(contents=[file])

    def _view(self, uri: str) -> types.TextResourceContents:
        shops = self._runtime.shops.values()
        policy = {"resourceDomains": [f"https://{host}" for shop in shops for host in shop.image_hosts]}
        html = self.views[uri].html(self._runtime)
        return types.TextResourceContents(uri=uri, mime_type=APP_MIME_TYPE, text=html, _meta={"ui": {"csp": policy}})

    async def _files(self, context: Context) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for folder in self._folders:
            found |= await asyncio.to_thread(
                Files(self._runtime.settings.state_folder, folder, key_id_of(context)).by_uri
            )
        return found
