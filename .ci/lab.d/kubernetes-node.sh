# shellcheck shell=bash
# The first process of the Kubernetes node, in mount and PID namespaces of its own. It ends when any daemon does.
# Arguments: the node's directory, the image that holds a pod's namespaces, and the text of policies.py.
set -euo pipefail
top=$1 pause_image=$2
run=$top/run
address=172.31.0.1
PATH=$top/programs/bin:$PATH

# The daemons write to fixed paths, so those are replaced here.
cd "$top"
for directory in /run /var/lib /var/log; do mount -t tmpfs -o mode=755 tmpfs "$directory"; done
mkdir -p "$top"
mount --no-canonicalize --bind . "$top"
mount --make-rshared /
mkdir -p "$run/cni"
cd "$run"

# The kubelet would change these for the whole machine. It is shown files that have the values already.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  file=$(mktemp -p /run)
  echo "${setting#*=}" >"$file"
  mount --bind "$file" "/proc/sys/${setting%=*}"
done

[[ $(ip link show type bridge) == *kube0* ]] || ip link add kube0 type bridge
ip address replace "$address/24" dev kube0
ip link set kube0 up
# No kube-proxy runs, so the API's service gets its address here.
iptables --wait -t nat -A PREROUTING -i kube0 -d 172.31.1.1 -p tcp --dport 443 -j DNAT --to-destination "$address:6443"

# account NAME GROUP
account() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,$1,$1,$2" >>tokens.csv
  cat >"$1.conf" <<END
apiVersion: v1
kind: Config
current-context: lab
clusters: [{name: lab, cluster: {server: "https://localhost:6443", certificate-authority: $run/api/apiserver.crt}}]
users: [{name: $1, user: {token: "$token"}}]
contexts: [{name: lab, context: {cluster: lab, user: $1, namespace: outpost}}]
END
}
(
  umask 077
  account admin system:masters
  account tester testers
  openssl ecparam -name prime256v1 -genkey -noout -out accounts.key
)

cat >cni/lab.conflist <<END
{"cniVersion": "0.4.0", "name": "lab", "plugins": [{"type": "bridge", "bridge": "kube0", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "subnet": "${address%.1}.0/24"}}]}
END

cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$pause_image"
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$run/cni" }
END

cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
healthzPort: 0
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix://$run/containerd.sock
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
makeIPTablesUtilChains: false
resolvConf: ""
volumePluginDir: /run/volume-plugins
volumeStatsAggPeriod: 2s
# The disk is the machine's, and no image can be pulled again.
evictionHard: {memory.available: 0%, nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
imageGCHighThresholdPercent: 100
END

containerd --config containerd.toml --root "$top/containerd" --state /run/containerd --address "$run/containerd.sock" &
etcd --data-dir /run/etcd --unsafe-no-fsync --log-level error --heartbeat-interval 500 --election-timeout 2500 &
# This etcd is too old to keep the watch cache current.
kube-apiserver --watch-cache=false --etcd-servers http://127.0.0.1:2379 --bind-address 0.0.0.0 \
  --advertise-address "$address" --feature-gates SizeBasedListCostEstimate=false \
  --cert-dir api --token-auth-file tokens.csv --authorization-mode RBAC --service-cluster-ip-range 172.31.1.0/24 \
  --service-account-issuer lab --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
  --kubelet-preferred-address-types Hostname --endpoint-reconciler-type none --enable-priority-and-fairness=false \
  --disable-admission-plugins ServiceAccount,TaintNodesByCondition &
api=$!
until kubectl --kubeconfig admin.conf get --raw /readyz >/dev/null 2>&1; do
  kill -0 "$api"
  sleep 0.5
done
kube-scheduler --kubeconfig admin.conf --leader-elect=false --secure-port 0 &
kube-controller-manager --kubeconfig admin.conf --leader-elect=false --secure-port 0 --controllers garbage-collector-controller &
python3 -I -c "$3" outpost &
kubelet --config kubelet.yaml --kubeconfig admin.conf --root-dir "$run/kubelet" --cert-dir "$run/kubelet-certificates" \
  --hostname-override localhost --node-ip "$address" &
wait -n
