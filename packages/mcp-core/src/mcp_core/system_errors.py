"""The system's usual complaints as notices, since Python words them in English everywhere."""

import errno

from mcp_core.notices import Notice, notice, quoted

_KNOWN: dict[int | None, Notice] = {
    errno.ENOENT: notice("system.missing", "No such file or directory"),
    errno.EACCES: notice("system.denied", "Permission denied"),
    errno.EPERM: notice("system.forbidden", "Operation not permitted"),
    errno.EISDIR: notice("system.folder", "Is a directory"),
    errno.ENOTDIR: notice("system.not_folder", "Not a directory"),
    errno.EEXIST: notice("system.exists", "File exists"),
    errno.ENOSPC: notice("system.disk_full", "No space left on device"),
    errno.EROFS: notice("system.read_only", "Read-only file system"),
    errno.ENAMETOOLONG: notice("system.long_name", "File name too long"),
    errno.EADDRINUSE: notice("system.port_taken", "Address already in use"),
}


def system_error(error: OSError) -> Notice:
    """Without the file's name."""
    return _KNOWN.get(error.errno) or quoted(error.strerror or str(error))
