"""The roads to a site: plain HTTPS, HTTPS with Chrome's TLS, and the user's Chrome."""
