# shellcheck shell=bash
# What real projects need: Compose, the devcontainer CLI, Gradle, PostgreSQL, the inner engine, and the content of two mirrors.
: "${state:?}" "${project:?}" "${debian_image:?}" "${node_version:?}" "${machine_authorities:?}"

projects=$state/projects
project_tools=(docker-compose=5.5.1 gradle=9.3.1 "nodejs=$node_version")
devcontainer_cli=@devcontainers/cli@0.91.0
postgres_image=localhost/outpost-lab-postgres:latest
inner_recipe=$project/core/src/main/resources/dev/outpost/project/inner-engine.Dockerfile

packages+=(curl docker-registry)
variables+=("OUTPOST_TEST_PROJECTS=$projects" "OUTPOST_TEST_POSTGRES_IMAGE=$postgres_image")

# projects_once NAME INPUTS FUNCTION: runs the function unless it has succeeded with these inputs.
projects_once() {
  [[ $(cat "$projects/$1.inputs" 2>/dev/null) != "$2" ]] || return 0
  say "fetching the projects' $1"
  "$3"
  echo "$2" >"$projects/$1.inputs"
}

projects_fetch_tools() {
  rm -rf "${projects:?}"/{bin,conda,npm,gradle}
  mkdir -p "$projects/bin"
  install_conda projects "$projects/conda" "${project_tools[@]}"
  logged devcontainer env "PATH=$projects/conda/bin:$PATH" "NODE_EXTRA_CA_CERTS=${NODE_EXTRA_CA_CERTS-$machine_authorities}" \
    npm install --prefix "$projects/npm" --cache "$projects/npm/cache" --ignore-scripts --no-audit --no-fund "$devcontainer_cli"
  ln -s "$(find "$projects/conda" -type f -name docker-compose | head -n 1)" "$projects/bin/docker-compose"
  ln -s "$(dirname "$(dirname "$(readlink -f "$projects/conda/bin/gradle")")")" "$projects/gradle"
  # The CLI looks for its list of withdrawn Features on the web, unless it has a fresh one.
  cat >"$projects/bin/devcontainer" <<END
#!/bin/sh
cache=\${TMPDIR:-/tmp}/devcontainercli-\$(id -un)
mkdir -p "\$cache"
echo '{"disallowedFeatures":[],"featureAdvisories":[]}' >"\$cache/control-manifest.json"
exec $projects/conda/bin/node $projects/npm/node_modules/@devcontainers/cli/devcontainer.js "\$@"
END
  chmod +x "$projects/bin/devcontainer"
}

# The project's tests fail here, for want of a database. By then Maven has fetched all that they need.
projects_fetch_maven() {
  rm -rf "$projects/shop"
  cp -r "$project/tests/projects/shop" "$projects/shop"
  logged shop mvn --batch-mode --file "$projects/shop" "-Dmaven.repo.local=$projects/maven" \
    -Dmaven.test.failure.ignore dependency:go-offline verify
  rm -rf "$projects/shop"
}

projects_fill_registry() {
  printf 'version: 0.1\nstorage: {filesystem: {rootdirectory: %s}}\nhttp: {addr: "127.0.0.1:5000"}\n' "$projects/registry" >"$projects/registry.yml"
  start registry nsenter --net="$(network_file)" docker-registry serve "$projects/registry.yml"
  await registry inside curl --noproxy '*' --fail --silent http://127.0.0.1:5000/v2/
  logged registry-push inside "${clean_env[@]:?}" "${podman_variables[@]:?}" \
    podman push --tls-verify=false "$postgres_image" 127.0.0.1:5000/library/postgres:17
  stop registry
}

projects_downloads() {
  projects_once tools "$({ echo "${project_tools[*]} $devcontainer_cli" && declare -f projects_fetch_tools; } | digest)" projects_fetch_tools
  projects_once maven "$(digest <"$project/tests/projects/shop/pom.xml")" projects_fetch_maven
}

projects_images() {
  local inner
  # Outpost looks for its recipe's image under this name.
  inner=localhost/outpost-inner-engine:$(digest <"$inner_recipe" | cut -c 1-12)
  image_build "$postgres_image" "$debian_image" "$project/.ci/lab.d/postgres.Dockerfile"
  image_copy "$postgres_image" lab_docker
  projects_once registry "$(image_id lab_podman "$postgres_image")" projects_fill_registry
  image_build "$inner" "$debian_image" "$inner_recipe"
  image_copy "$inner" lab_docker
}

projects_up() {
  mkdir -p "$projects"
  meanwhile projects_downloads
  meanwhile projects_images
}

projects_down() { stop registry; }
