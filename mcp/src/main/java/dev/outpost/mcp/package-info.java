/** The MCP server. Depends on the exported API alone. */
@NullMarked
package dev.outpost.mcp;

import org.jspecify.annotations.NullMarked;
