# The image for examples/kubernetes/redlq.yml:
#
#   docker build --tag redlq:local .
FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock README.md ./
COPY src src
RUN cargo install --locked --path . --root /installed

FROM debian:bookworm-slim
# TLS needs the system's roots, which the slim image lacks.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /installed/bin/redlq /usr/local/bin/
USER 65532:65532
ENTRYPOINT ["redlq"]
