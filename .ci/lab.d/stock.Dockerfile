# Like an image that a user already has: it knows nothing of Outpost, and has neither Node nor Perl.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ca-certificates curl git git-lfs procps \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin /usr/bin/perl
