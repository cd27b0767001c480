services:
  plumbline:
    build: .
    ports:
      - "127.0.0.1:8787:8787"
      - "127.0.0.1:8788:8788"
    environment:
      PLUMBLINE_APP_KEY: ${PLUMBLINE_APP_KEY:?set it to a secret for your app}
      PLUMBLINE_ADMIN_KEY: ${PLUMBLINE_ADMIN_KEY:?set it to another secret for the console}
      OPENAI_BASE_URL:
      OPENAI_API_KEY:
    volumes:
      - ./deploy:/etc/plumbline:ro
      - ${PLUMBLINE_DOCS:-./cmd/plumbline/example}:/documents:ro
      - plumbline:/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    # Streams get 30 seconds to finish, and then counts and spans are written.
    stop_grace_period: 45s
    restart: unless-stopped
    depends_on:
      redis: {condition: service_healthy}

  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes", --appendfsync, always]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
    restart: unless-stopped

volumes:
  plumbline:
  redis:
