package dev.outpost.project;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A Dockerfile and its context, as copies that a build may read. */
public record ImageSource(Path context, Path dockerfile, Map<String, String> arguments, Optional<String> target) {
    /** Returns the image's id. */
    public String build(Images images, String what, String tag) {
        Map<String, String> all = new TreeMap<>(images.withheldProxies());
        all.putAll(arguments);
        List<String> options = new ArrayList<>();
        all.forEach((name, value) -> options.add("--build-arg=" + name + "=" + value));
        target.ifPresent(stage -> options.add("--target=" + stage));
        return images.build(what, tag, context, dockerfile, options);
    }
}
