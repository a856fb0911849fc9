package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.NpmRegistry;
import java.net.URI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real npm, with its cache, a prepared environment, and a registry that only the setup may reach. */
@Tag("engine")
class NpmCacheTest extends ProjectScenario {
    /** One that the lab's registry has, since an agent depends on it. */
    static final String PACKAGE = "ws";

    @Test
    void npmDownloadsNothingTwice() {
        write("package.json", "{\"dependencies\": {\"" + PACKAGE + "\": \"*\"}}");
        write(".gitignore", "node_modules\n");
        commitAll();
        try (NpmRegistry registry = NpmRegistry.start()) {
            String[] flags = {"--cache=npm", "--env=npm_config_registry=" + registry.url()};
            inSandbox("npm install --no-audit; git add .; git commit -qm lock", flags)
                    .expect(0);
            assertThat(registry.requests()).anyMatch(path -> path.endsWith(".tgz"));
            registry.withhold(path -> true);

            inSandbox("npm ci --offline --no-audit; node -e 'require(`" + PACKAGE + "`)'", flags)
                    .expect(0);
        }
    }

    @Test
    void onlyPreparationAndSetupReachTheRegistry() {
        write("package.json", "{\"dependencies\": {\"" + PACKAGE + "\": \"*\"}}");
        write(".gitignore", "node_modules\n");
        commitAll();
        try (NpmRegistry registry = NpmRegistry.start()) {
            String ask = "get " + registry.url() + "/" + PACKAGE + " | grep -c versions";
            Cli.Outcome outcome = inSandbox(
                    "cat ~/in-setup; ls node_modules; " + ask + " || :; " + COMMIT,
                    "--egress=deny-all",
                    "--setup-allow",
                    URI.create(registry.url()).getAuthority(),
                    "--env=npm_config_registry=" + registry.url(),
                    "--prepare=npm install --no-package-lock --no-audit",
                    "--setup",
                    GET + ask + " > ~/in-setup",
                    "--verify",
                    GET + "! " + ask);

            assertThat(lines(outcome)).containsExactly("1", PACKAGE, "0");
        }
    }
}
