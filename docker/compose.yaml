# One server at http://localhost:8080, with its games in a volume:
#
#   docker compose -f docker/compose.yaml up
name: tictactoe

services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - "8080:8080"
    volumes:
      - games:/data
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  games:
