"""The files that a source's tools write. An API key has a folder of its own, which it reads as MCP resources."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote


@dataclass(frozen=True)
class Files:
    home: Path
    name: str
    key_id: str | None

    @property
    def folder(self) -> Path:
        return self.home / self.name / "keys" / self.key_id[:32] if self.key_id else self.home / self.name

    def address(self, path: Path) -> str:
        """What the caller is told. Whoever came with a key cannot open the server's paths, and need not know them."""
        return self._uri(path) if self.key_id else str(path)

    def by_uri(self) -> dict[str, Path]:
        """A URI is looked up here and never turned into a path, so it cannot lead out of the folder."""
        found = (path for path in sorted(self.folder.glob("[!.]*")) if path.is_file() and not path.is_symlink())
        return {self._uri(path): path for path in found}

    def _uri(self, path: Path) -> str:
        return f"rynok://{self.name}/{quote(path.name)}"
