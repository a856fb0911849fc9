package dev.outpost.hosted.builder;

import dev.outpost.hosted.Connection;
import dev.outpost.provider.ProviderTable;
import java.net.URI;
import java.time.Duration;

/**
 * The options of the Vercel and Daytona builders. Times are rounded down to whole seconds.
 *
 * @param <B> the builder's own class
 */
public abstract class HostedBuilder<B extends HostedBuilder<B>> {
    private ProviderTable table;

    /** For the Vercel and Daytona builders only. */
    protected HostedBuilder(HostedProviderFactory factory) {
        table = ProviderTable.of(factory.name(), factory.keys());
    }

    /** For Vercel an image in its own store, and for Daytona a public image. It replaces a snapshot. */
    public B image(String image) {
        return use(table.without("snapshot").with("image", image));
    }

    /** For Vercel a snapshot's id, and for Daytona its name. It replaces an image. */
    public B snapshot(String snapshot) {
        return use(table.without("image").with("snapshot", snapshot));
    }

    /** On Vercel, each comes with 2 GB of memory. */
    public B cpus(int cpus) {
        return use(table.with("cpus", cpus));
    }

    /** Default: the account's region, or on Daytona {@code DAYTONA_TARGET} if that is set. */
    public B region(String region) {
        return use(table.with("region", region));
    }

    /** Default: the vendor's own service, or on Daytona {@code DAYTONA_API_URL} if that is set. */
    public B apiUrl(URI url) {
        return use(table.with("api-url", url.toString()));
    }

    /** How long a request or a stream may be silent before it is tried again. Default: 60 seconds. */
    public B requestTimeout(Duration timeout) {
        return use(table.with("request-seconds", seconds(timeout)));
    }

    /**
     * How long a sandbox goes on running, and being billed, after Outpost has died. Daytona rounds it up to minutes.
     * Default: 15 minutes.
     */
    public B renewal(Duration window) {
        return use(table.with("renewal-seconds", seconds(window)));
    }

    /** What has been set so far. */
    protected final ProviderTable table() {
        return table;
    }

    /** Replaces the table, unless its address or one of its times is refused. */
    @SuppressWarnings("unchecked") // Each subclass names itself as B.
    protected final B use(ProviderTable changed) {
        var unused = Connection.of(changed);
        table = changed;
        return (B) this;
    }

    private static long seconds(Duration time) {
        return Math.min(time.toSeconds(), Integer.MAX_VALUE);
    }
}
