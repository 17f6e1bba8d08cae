# Tau with what its tools need. docs/headless.md says how to use it.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /tau ./cmd/tau

FROM debian:stable-slim
# Any user id may use the home folder, so that the container can run as the owner of a mounted project.
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates git openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home tau \
 && chmod 1777 /home/tau \
 && install -d -o tau -g tau /workspace
COPY --from=build /tau /usr/local/bin/tau
USER 1000
ENV HOME=/home/tau LANG=C.UTF-8
WORKDIR /workspace
# tini reaps what commands leave in the background.
ENTRYPOINT ["tini", "--", "tau"]
