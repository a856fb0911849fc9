# shellcheck shell=sh
# Runs a command with the variables that lead to the gateway, on top of the image's and the job's own.
# Arguments: the relay's port, "proxy" if all traffic goes there or "broker" if only the model's does, the command.
if [ "$2" = proxy ]; then
  export http_proxy="http://127.0.0.1:$1" no_proxy="localhost,127.0.0.1,::1${OUTPOST_SERVICES:+,$OUTPOST_SERVICES}" NODE_USE_ENV_PROXY=1
  export https_proxy="$http_proxy" HTTP_PROXY="$http_proxy" HTTPS_PROXY="$http_proxy" NO_PROXY="$no_proxy"
  unset all_proxy ALL_PROXY
  direct=
  if [ -n "$OUTPOST_SERVICES" ]; then direct=$(echo ",$OUTPOST_SERVICES" | tr , '|'); fi
  # The JVM reads no proxy variable, and Maven from 3.9 reads these properties only when told to.
  export JAVA_TOOL_OPTIONS="${JAVA_TOOL_OPTIONS:+$JAVA_TOOL_OPTIONS }-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=$1 \
-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=$1 -Dhttp.nonProxyHosts=localhost|127.*|[::1]$direct \
-Daether.connector.http.useSystemProperties=true"
else
  no_proxy=${no_proxy:-$NO_PROXY}
  [ "$no_proxy" = '*' ] || no_proxy=${no_proxy:+$no_proxy,}127.0.0.1
  export no_proxy NO_PROXY="$no_proxy"
fi
shift 2
exec "$@"
