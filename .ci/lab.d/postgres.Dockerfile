ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update -qq \
    && mkdir -p /etc/postgresql-common \
    && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-confold postgresql \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin /usr/lib/*/libLLVM* /usr/lib/*/libz3* /usr/lib/postgresql/*/lib/llvmjit* \
    && ln -s /usr/lib/postgresql/*/bin/* /usr/local/bin/ \
    && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
# Like the official image: the same variables and folder of scripts, and a first start that only its own socket reaches.
RUN printf '%s\n' '#!/bin/sh -e' \
      'export PGUSER=${POSTGRES_USER:-postgres}' \
      'echo "${POSTGRES_PASSWORD:?is not set}" > /tmp/password' \
      'initdb --no-sync -U "$PGUSER" --auth-host=scram-sha-256 --pwfile=/tmp/password' \
      'echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf"' \
      'pg_ctl -o "-c listen_addresses= -c fsync=off" --wait start' \
      '[ "${POSTGRES_DB:-postgres}" = postgres ] || createdb "$POSTGRES_DB"' \
      'for file in /docker-entrypoint-initdb.d/*.sql; do [ ! -f "$file" ] || psql -d "${POSTGRES_DB:-postgres}" -f "$file"; done' \
      'pg_ctl --wait stop' \
      'exec "$@" -c "listen_addresses=*" -c jit=off' > /usr/local/bin/start \
    && chmod +x /usr/local/bin/start
ENV PGDATA=/var/lib/postgresql/data
VOLUME /var/lib/postgresql/data
EXPOSE 5432
USER postgres
ENTRYPOINT ["start"]
CMD ["postgres"]
