# TILLER_TOKEN=$(openssl rand -hex 24) docker compose -f container/compose.yaml up --build
services:
  tiller:
    build: ..
    hostname: tiller
    environment:
      TILLER_TOKEN: ${TILLER_TOKEN:?Choose a token of 16 characters or more}
      TILLER_GRID_URL: http://hub:4444
      TILLER_MAX_SESSIONS: '8'
    ports: ['127.0.0.1:3210:3210']
    read_only: true
    tmpfs: [/tmp]
    volumes: [data:/data]
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true', seccomp=seccomp.json]
    shm_size: 2gb
    # So that it stops first, and can still close its sessions.
    depends_on: [hub, node]
    restart: unless-stopped

  # Whoever reaches the hub drives its browsers with no token, so its port is not published.
  hub:
    image: selenium/hub:4.48.0
    restart: unless-stopped

  node:
    image: selenium/node-chromium:4.48.0
    environment:
      SE_EVENT_BUS_HOST: hub
      SE_NODE_MAX_SESSIONS: '4'
      # Or else a node has no more slots than cores.
      SE_NODE_OVERRIDE_MAX_SESSIONS: 'true'
      SE_START_VNC: 'false'
    shm_size: 2gb
    deploy: { replicas: 2 }
    depends_on: [hub]
    restart: unless-stopped

volumes:
  data:
