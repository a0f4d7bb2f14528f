# Chromium with a real window on a virtual screen: sites refuse a headless one, and nobody can pass a captcha in it.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium curl fonts-liberation fonts-wqy-microhei \
        novnc openbox websockify x11vnc xauth xvfb \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 chrome && install -d -o chrome -g chrome -m 700 /profile
COPY start.sh /usr/local/bin/start.sh
USER chrome
VOLUME /profile
EXPOSE 6080
HEALTHCHECK --interval=10s --start-period=30s CMD ["curl", "-fsS", "--noproxy", "*", "-o", "/dev/null", "http://127.0.0.1:9222/json/version"]
CMD ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24", "bash", "/usr/local/bin/start.sh", "/profile"]
