# A rootless Podman, which runs as the user "engine" beside a sandbox.
ARG BASE_IMAGE=docker.io/library/debian:trixie-slim
FROM ${BASE_IMAGE}
RUN set -eu; \
    apt-get update -qq --error-on=any; \
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        aardvark-dns ca-certificates catatonit crun curl libcap2-bin netavark nftables podman slirp4netns uidmap; \
    rm -rf /var/lib/apt/lists/*; \
    useradd --uid 1000 --create-home engine; \
    install -d -o engine -g engine /home/engine/.local /home/engine/.local/share; \
    printf 'engine:1:999\nengine:1001:64535\n' | tee /etc/subuid >/etc/subgid; \
    chmod u-s /usr/bin/newuidmap /usr/bin/newgidmap; \
    setcap cap_setuid=ep /usr/bin/newuidmap; \
    setcap cap_setgid=ep /usr/bin/newgidmap
