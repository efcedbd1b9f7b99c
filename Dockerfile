FROM golang:1.26-alpine AS build
# Go names the build after its tag or commit, for which it needs Git.
RUN apk add --no-cache git
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# Set VERSION to give another name, or to name source that is not a clone.
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-X github.com/fangems/fangems/internal/batch.versionStamp=$VERSION" -o /fangems ./cmd/fangems

# Alpine brings the wget of the health checks, and the root certificates for TLS.
FROM alpine:3.22
RUN adduser -D -u 10001 fangems
COPY --from=build /fangems /usr/local/bin/fangems
USER 10001
WORKDIR /home/fangems
ENTRYPOINT ["fangems"]
CMD ["--help"]
