/** What the hosted providers share. */
@SuppressWarnings("module") // They are compiled after this module.
module dev.outpost.hosted {
    requires transitive dev.outpost;
    requires transitive tools.jackson.databind;
    requires java.net.http;

    exports dev.outpost.hosted.builder;
    exports dev.outpost.hosted to
            dev.outpost.daytona,
            dev.outpost.vercel;
}
