# The image in which agents work. Add the tools that your project needs at the end.
#
# Outpost chooses the user, the home directory and the entry point when it starts a container,
# so install tools where every user can run them, never under /root.

# Any Debian-based image with Node and npm. Debian 13 (trixie) has JDK 21 and 25.
ARG BASE_IMAGE=docker.io/library/node:24-trixie-slim
FROM ${BASE_IMAGE}

ARG JDK_VERSION=21
RUN set -eu; \
    export DEBIAN_FRONTEND=noninteractive; \
    apt-get update -qq --error-on=any; \
    offered=$(apt-cache pkgnames openjdk- | sed -n 's/^openjdk-\([0-9]*\)-jdk-headless$/\1/p' | sort -n | xargs); \
    if ! printf '%s\n' $offered | grep -qxF -e "$JDK_VERSION"; then \
        echo "The base image's release has no JDK $JDK_VERSION. Set JDK_VERSION to one it has ($offered), or choose another BASE_IMAGE." >&2; \
        exit 1; \
    fi; \
    mkdir -p /usr/share/man/man1; \
    apt-get install -y -qq --no-install-recommends \
        ca-certificates curl git git-lfs procps "openjdk-$JDK_VERSION-jdk-headless" maven; \
    ln -s "/usr/lib/jvm/java-$JDK_VERSION-openjdk-$(dpkg --print-architecture)" /usr/local/jdk; \
    rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
ENV JAVA_HOME=/usr/local/jdk LANG=C.UTF-8

# Java takes its home from /etc/passwd, not from HOME, and Maven would keep its downloads there.
# Maven splits these options at spaces, so such a HOME cannot be passed.
RUN echo 'case $HOME in *" "*) ;; *) MAVEN_OPTS="-Duser.home=$HOME $MAVEN_OPTS" ;; esac' >> /etc/mavenrc

# npm packages, separated by spaces. The versions are pinned because the CLIs' flags and output change often.
ARG AGENTS="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @github/copilot@1.0.102 @moonshot-ai/kimi-code@2.1.0 @google/gemini-cli@0.72.0 opencode-ai@1.19.5"
# From npm 12, the script that puts a native CLI in place needs permission. Without it npm succeeds, so each CLI is tried.
RUN set -euf; \
    for package in $AGENTS; do \
      npm_config_allow_scripts=$(echo "$package" | sed 's/\(.\)@.*/\1/') \
        npm install --global --include=optional --ignore-scripts=false --no-audit --no-fund --cache /tmp/npm "$package"; \
    done; \
    mkdir /tmp/home; \
    for cli in claude codex copilot gemini kimi opencode; do \
      if command -v "$cli"; then HOME=/tmp/home TMPDIR=/tmp/home "$cli" --version; fi; \
    done; \
    rm -rf /tmp/npm /tmp/home /tmp/node-compile-cache
