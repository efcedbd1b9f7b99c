FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /fangems ./cmd/fangems

# Alpine brings the wget of the health checks, and the root certificates for TLS.
FROM alpine:3.22
RUN adduser -D -u 10001 fangems
COPY --from=build /fangems /usr/local/bin/fangems
USER 10001
WORKDIR /home/fangems
ENTRYPOINT ["fangems"]
CMD ["--help"]
