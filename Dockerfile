# The team server. See docs/deployment.md.
FROM python:3.12-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/rynok uv sync --no-dev --no-editable --no-cache --compile-bytecode

FROM python:3.12-slim-bookworm
RUN useradd --create-home --uid 1000 rynok && install -d -o rynok -g rynok -m 700 /data
COPY --from=build /opt/rynok /opt/rynok
# Not loopback, so the server refuses to start without MCP_API_KEYS.
ENV PATH=/opt/rynok/bin:$PATH RYNOK_HOME=/data MCP_HOST=0.0.0.0 MCP_PORT=8000
USER rynok
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['MCP_PORT']), timeout=5); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["marketplace-mcp", "--transport", "http"]
