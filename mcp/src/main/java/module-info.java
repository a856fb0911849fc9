/** Lets an assistant hand tasks to Outpost, over the Model Context Protocol. Start at {@link dev.outpost.mcp.StdioServer}. */
@SuppressWarnings("requires-automatic")
module dev.outpost.mcp {
    requires transitive dev.outpost;
    requires io.modelcontextprotocol.sdk.mcp.core;
    requires tools.jackson.databind;

    exports dev.outpost.mcp;
}
