/** The outpost command. It is a module so that the compiler keeps it to what the library exports. */
module dev.outpost.cli {
    requires dev.outpost;
    requires static dev.outpost.mcp;
    requires static dev.outpost.server;
    requires info.picocli;
    requires tools.jackson.databind;

    opens dev.outpost.cli.command to
            info.picocli;
    opens dev.outpost.cli.option to
            info.picocli;
}
