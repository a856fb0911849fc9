# shellcheck shell=bash
# A browser for the web page, the tools that check the page's code, and the official MCP client.
: "${state:?}"

web=$state/web
web_packages=(typescript@7.1.2 @biomejs/biome@2.6.12 @modelcontextprotocol/sdk@1.32.3)

packages+=(chromium chromium-driver fonts-dejavu-core)
variables+=("OUTPOST_TEST_WEB=$web")

web_up() { meanwhile install_npm web "$web" "${web_packages[@]}"; }

web_down() { :; }
