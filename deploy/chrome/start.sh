#!/bin/bash
# Keeps Chromium running in the profile folder $1, and shows the screen on port 6080.
set -euo pipefail
profile=$1

x11vnc -storepasswd "${VNC_PASSWORD:?}" ~/vnc-password
unset VNC_PASSWORD

# A person may close the window. The container must go on, since the server shares its network.
browse() {
    while true; do
        rm -f "$profile"/Singleton* # a lock left by an earlier container, under another host name
        # Docker's default rules forbid the namespaces that Chromium's sandbox needs.
        chromium --no-sandbox --user-data-dir="$profile" --remote-debugging-port=9222 \
            --no-first-run --no-default-browser-check --hide-crash-restore-bubble --start-maximized about:blank || true
        sleep 1
    done
}

openbox &
x11vnc -quiet -forever -shared -localhost -rfbport 5900 -rfbauth ~/vnc-password &
websockify --web /usr/share/novnc 6080 127.0.0.1:5900 &
browse &
wait -n
