# shellcheck shell=bash
# A Kubernetes cluster of one node. The tests' user has the role that the docs give, and nothing else.
: "${state:?}" "${project:?}" "${clean_env:?}" "${stock_image:?}" "${agent_image:?}"

kube=$state/kubernetes
kube_programs=$kube/programs/bin
kube_packages=(kubernetes-{server,node,client}"=1.34.3" etcd)
kube_pause_image=localhost/outpost-lab-pause:latest

packages+=(catatonit containerd containernetworking-plugins openssl python3)
variables+=("KUBECONFIG=$kube/run/tester.conf" OUTPOST_TEST_NAMESPACE=outpost OUTPOST_TEST_FULL_NAMESPACE=outpost-full
  OUTPOST_TEST_LAX_NAMESPACE=outpost-lax)
PATH=$kube/client:$PATH

kube_admin() { inside "${clean_env[@]}" "$kube_programs/kubectl" --kubeconfig "$kube/run/admin.conf" "$@"; }

kube_ctr() { "${clean_env[@]}" ctr --address "$kube/run/containerd.sock" --namespace k8s.io "$@"; }

kubernetes_fetch() {
  [[ $(cat "$kube/programs/inputs" 2>/dev/null) != "${kube_packages[*]}" ]] || return 0
  say "fetching Kubernetes"
  kubernetes_down
  rm -rf "$kube/programs"
  mkdir -p "$kube/client"
  install_conda kubernetes-fetch "$kube/programs" "${kube_packages[@]}"
  ln -sf "$kube_programs/kubectl" "$kube/client/kubectl"
  echo "${kube_packages[*]}" >"$kube/programs/inputs"
}

# The node's first process holds its namespaces, so every daemon, pod and mount ends with it.
kubernetes_start() {
  if running kubernetes; then return; fi
  kubernetes_down
  start kubernetes nsenter --net="$(network_file)" unshare --mount --pid --kill-child --mount-proc \
    bash -c "$(<"$project/.ci/lab.d/kubernetes-node.sh")" kubernetes-node "$kube" "$kube_pause_image" \
    "$(<"$project/.ci/lab.d/policies.py")"
  await kubernetes test -S "$kube/run/containerd.sock"
}

# kubernetes_import IMAGE
kubernetes_import() {
  local id archive
  id=$(image_id lab_podman "$1")
  [[ $(kube_ctr images list --quiet "name==$1,labels.lab==$id") != "$1" ]] || return 0
  say "importing $1 into Kubernetes"
  archive=$(image_archive "$1")
  kube_ctr images import "$archive" >/dev/null
  kube_ctr images label "$1" "lab=$id" >/dev/null
}

kubernetes_images() {
  [[ -n $(image_id lab_podman "$kube_pause_image") ]] || tar -chC /usr/bin catatonit |
    logged kubernetes-pause lab_podman import --change 'ENTRYPOINT ["/catatonit", "-P"]' - "$kube_pause_image"
  for image in "$kube_pause_image" "$stock_image" "$agent_image"; do kubernetes_import "$image"; done
}

kubernetes_objects() {
  local namespace
  for namespace in outpost outpost-full outpost-lax; do
    cat <<END
{apiVersion: v1, kind: Namespace, metadata: {name: $namespace, labels: {pod-security.kubernetes.io/enforce: restricted}}}
END
    echo ---
    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    sed -n '/^apiVersion: rbac/,/^```/p' "$project/docs/kubernetes.md" |
      sed "/^\`/d; s/namespace: outpost$/namespace: $namespace/; s/name: YOU$/name: tester/"
    echo ---
  done
  echo '{apiVersion: v1, kind: ResourceQuota, metadata: {name: none, namespace: outpost-full}, spec: {hard: {pods: 0}}}'
}

kubernetes_prepare() {
  await kubernetes kube_admin get --raw /readyz
  chown "${lab_user:?}" "$kube/run/tester.conf"
  { echo --- && kubernetes_objects; } | logged kubernetes-objects kube_admin apply --filename -
  # No quota controller runs, and a quota binds only once it has a status.
  logged kubernetes-quota kube_admin patch resourcequota none --namespace outpost-full --subresource status \
    --patch '{"status": {"hard": {"pods": "0"}, "used": {"pods": "0"}}}'
  await kubernetes kube_admin wait node/localhost --for condition=Ready --timeout 5s
}

kubernetes_up() {
  kubernetes_fetch
  kubernetes_start
  meanwhile kubernetes_images
  meanwhile kubernetes_prepare
}

kubernetes_down() {
  stop kubernetes KILL
  rm -rf --one-file-system "$kube/run"
  # A killed node leaves its containers' control groups behind. Those that hold a process cannot be removed.
  rmdir /sys/fs/cgroup/{,*/}k8s.io/{*/,} 2>/dev/null || true
}
