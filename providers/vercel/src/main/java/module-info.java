/** Runs sandboxes in Vercel Sandbox. */
module dev.outpost.vercel {
    requires transitive dev.outpost;
    requires transitive dev.outpost.hosted;

    exports dev.outpost.vercel;

    provides dev.outpost.provider.SandboxProviderFactory with
            dev.outpost.vercel.VercelProviderFactory;
}
