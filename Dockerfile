FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /out/plumbline ./cmd/plumbline \
    && mkdir -p /writable/data /writable/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/plumbline /usr/local/bin/plumbline
COPY --from=build --chown=65532:65532 /writable/ /
USER 65532:65532
# Models are downloaded to /data/.cache on the first run.
ENV HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["/usr/local/bin/plumbline"]
CMD ["serve", "--config", "/etc/plumbline/plumbline.yaml", "--data-dir", "/data/state", "--listen", "0.0.0.0:8787"]
