# shellcheck shell=bash
# The cloud vendors' own JavaScript SDKs, which check the tests' stand-ins, and a Node that is new enough for them.
: "${state:?}"

sdks=$state/sdks
sdk_packages=(@vercel/sandbox@5.0.0 @daytona/sdk@0.227.3)

variables+=("OUTPOST_TEST_SDKS=$sdks" "OUTPOST_TEST_NODE=$sdks/node/bin/node")

sdks_up() { meanwhile install_npm sdks "$sdks" "${sdk_packages[@]}"; }

sdks_down() { :; }
