# The team server with a Chrome of its own. See docs/deployment.md.
name: rynok

services:
  rynok:
    build: .
    # One network stack for both, so that Chrome's DevTools port, which has no password, stays on loopback.
    network_mode: service:chrome
    depends_on:
      chrome:
        condition: service_healthy
        restart: true
    env_file: .env
    environment:
      MCP_API_KEYS: ${MCP_API_KEYS:?set it in .env}
      MCP_HOST: 0.0.0.0
      MCP_PORT: "8000"
      CHROME_CDP_HOST: 127.0.0.1
      CHROME_CDP_PORT: "9222"
      RYNOK_HOME: /data
    volumes:
      - data:/data
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  chrome:
    build: deploy/chrome
    environment:
      VNC_PASSWORD: ${VNC_PASSWORD:?set it in .env}
    ports:
      - 127.0.0.1:8000:8000 # MCP, for a TLS proxy on this host
      - 127.0.0.1:6080:6080 # Chrome's screen, for sign-ins and captchas
    volumes:
      - profile:/profile
    shm_size: 1gb
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  data:
  profile:
