# The server, with its index in one volume and its board in Chroma. docs/deploy.md has the steps.
services:
  hive:
    build: .
    restart: unless-stopped
    # Put a proxy that provides HTTPS in front of it.
    ports: ["127.0.0.1:8000:8000"]
    environment:
      KAIROS_ADMIN_TOKEN: ${KAIROS_ADMIN_TOKEN:?Set it to a long random text}
      KAIROS_PUBLIC_URL: ${KAIROS_PUBLIC_URL:-http://localhost:8000}
      CHROMA_URL: http://chroma:8000
    volumes: ["index:/data"]
    depends_on: [chroma]

  # It has no sign-in of its own, so it publishes no port.
  chroma:
    image: chromadb/chroma:1.5.5
    restart: unless-stopped
    volumes: ["chroma:/data"]

volumes:
  index:
  chroma:
