package dev.outpost.vercel.factory;

import dev.outpost.hosted.Connection;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.vercel.VercelSandboxProvider;
import java.net.URI;

/** Makes the provider named {@code vercel} from its settings. */
public final class VercelProviderFactory implements SandboxProviderFactory {
    @Override
    public String name() {
        return "vercel";
    }

    @Override
    public String purpose() {
        return "work off the host";
    }

    @Override
    public String preparation() {
        return "artifact, credentials";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        Connection connection = Connection.read(settings);
        VercelSandboxProvider.Builder builder = VercelSandboxProvider.builder()
                .requestTimeout(connection.patience())
                .renewal(connection.window());
        connection.apiUrl().map(URI::create).ifPresent(builder::apiUrl);
        settings.refuseBoth("image", "snapshot");
        settings.text("image").ifPresent(builder::image);
        settings.text("snapshot").ifPresent(builder::snapshot);
        settings.integer("cpus").ifPresent(builder::cpus);
        settings.text("region").ifPresent(builder::region);
        return builder.build();
    }
}
