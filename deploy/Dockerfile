# From the top of the repository: docker build -f deploy/Dockerfile -t naqsha:0.2.0 .

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
# Without the default features there is no built-in Qdrant, which only `naqsha up` uses.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --no-default-features --bin naqsha \
    && cp target/release/naqsha /naqsha

FROM debian:bookworm-slim
# ssh and ssh-keygen refuse a user id that has no name. gpg signs only through gpg-agent.
# From `file` on, they are what an agent expects of a shell.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git git-lfs gpg gpg-agent openssh-client tini file jq less make patch procps ripgrep unzip xz-utils \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 65532 naqsha \
    && useradd --uid 65532 --gid 65532 --create-home naqsha \
    && install --directory --owner naqsha --group naqsha /var/cache/naqsha
COPY --from=build /naqsha /usr/local/bin/naqsha
COPY LICENSE /usr/share/doc/naqsha/LICENSE

# A number, because Kubernetes cannot tell that a name is not root.
USER 65532:65532
ENV NAQSHA_LISTEN=0.0.0.0:8470
EXPOSE 8470
# tini collects the processes that git leaves behind.
ENTRYPOINT ["tini", "--", "naqsha"]
CMD ["--help"]
