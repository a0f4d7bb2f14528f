"""Whose certificates are trusted outside Chrome. The system's count, since an antivirus signs every site anew."""

import os
import ssl
import sys
from pathlib import Path

import certifi

from mcp_core.errors import Reason, RynokError
from mcp_core.notices import notice


def ssl_context() -> ssl.SSLContext:
    """SSL_CERT_FILE or SSL_CERT_DIR replaces the usual roots."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    if file or folder:
        return ssl.create_default_context(cafile=file) if file else ssl.create_default_context(capath=folder)
    context: ssl.SSLContext
    if sys.platform == "win32" or sys.platform == "darwin":
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    else:  # OpenSSL's store is the system's here, and truststore would read it again for each connection
        context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # a new Windows or a bare container has few roots of its own
    return context


def root_bundle() -> bytes:
    """The same roots for curl, as far as they are files."""
    named = os.environ.get("SSL_CERT_FILE")
    files = [named] if named else [certifi.where(), ssl.get_default_verify_paths().cafile]
    return b"\n".join(Path(file).read_bytes() for file in files if file)


def bad_roots() -> RynokError:
    message = notice("bad_roots", "The trusted certificates cannot be loaded.")
    step = notice("next.roots", "Check SSL_CERT_FILE and SSL_CERT_DIR.")
    return RynokError("transport_down", message, reason=Reason.CONNECTION, retryable=False, next_step=step)
