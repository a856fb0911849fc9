package dev.outpost.provider.bubblewrap;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import dev.outpost.provider.Host;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a sandbox sees of the host, all of it read-only: the system's programs, what they need of {@code /etc}, and the user's tools. */
record HostFiles(Host host, Tools tools) {
    private static final String COMMANDS = "/opt/outpost/bin";
    private static final List<String> SYSTEM = List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32");
    private static final List<String> SYSTEM_PATH =
            List.of("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin");

    /** People keep checkouts and settings in these. */
    private static final List<String> HIDDEN =
            List.of("/usr/src", "/usr/local/src", "/usr/etc", "/usr/local/etc", "/usr/local/var");

    /** The rest of {@code /etc} may hold keys and passwords. */
    private static final Pattern IN_ETC = Pattern.compile(
            "alternatives|ld\\.so\\..*|ca-certificates.*|crypto-policies|\\.?java.*|jvm.*|python3.*|perl|R|groovy|chromium.*|fonts|terminfo|localtime|timezone|locale\\.alias|(os|lsb)-release|debian_version|mime\\.types|magic|protocols|services|gai\\.conf|shells");

    private static final List<String> ALSO = List.of(
            "/etc/ssl/certs",
            "/etc/ssl/cert.pem",
            "/etc/ssl/openssl.cnf",
            "/etc/pki/ca-trust",
            "/etc/pki/java",
            "/etc/pki/tls/certs",
            "/etc/pki/tls/cert.pem",
            "/etc/pki/tls/openssl.cnf",
            "/etc/maven/m2.conf",
            "/etc/maven/logging",
            "/etc/m2.conf",
            "/var/lib/alternatives",
            "/sys/devices/system/cpu");

    /** The settings in an installation that may hold a login, each with what is shown in its place. */
    private static final Map<String, String> LOGINS = Map.of("etc/npmrc", "", "conf/settings.xml", "<settings/>");

    static boolean isSystem(Path path) {
        return SYSTEM.stream().anyMatch(path::startsWith) && HIDDEN.stream().noneMatch(path::startsWith);
    }

    /** The real paths of the user's home and of Outpost's state. */
    static Stream<Path> own(Host host) {
        return Stream.concat(host.variable("HOME").map(Path::of).stream(), Stream.of(host.stateDirectory()))
                .map(path -> Links.resolve(path).target());
    }

    /** Bubblewrap's arguments. The folder gets the files that stand in for others. */
    List<String> arguments(Path folder) {
        List<String> words = new ArrayList<>();
        for (String place : SYSTEM) {
            Path real = Links.resolve(Path.of(place)).target();
            words.addAll(
                    real.toString().equals(place)
                            ? List.of("--ro-bind-try", place, place)
                            : List.of("--symlink", real.toString(), place));
        }
        Stream.concat(HIDDEN.stream().map(Path::of), own(host).filter(HostFiles::isSystem))
                .filter(Files::isDirectory)
                .forEach(place -> words.addAll(List.of("--tmpfs", place.toString())));
        Stream.of(
                        FileTrees.list(Path.of("/etc")).stream()
                                .filter(file -> IN_ETC.matcher(String.valueOf(file.getFileName()))
                                        .matches()),
                        ALSO.stream().map(Path::of),
                        tools.installations().stream())
                .flatMap(some -> some)
                .filter(Files::exists)
                .map(Path::toString)
                .forEach(place -> words.addAll(List.of("--ro-bind-try", place, place)));
        for (Path installation : tools.installations()) {
            LOGINS.forEach((name, content) -> {
                if (Files.isRegularFile(installation.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                    Path blank = folder.resolve("blank").resolve(name);
                    FileTrees.write(blank, content);
                    words.addAll(List.of(
                            "--ro-bind",
                            blank.toString(),
                            installation.resolve(name).toString()));
                }
            });
        }
        tools.commands()
                .forEach((name, file) -> words.addAll(List.of("--symlink", file.toString(), COMMANDS + "/" + name)));
        words.addAll(List.of("--setenv", "PATH", path()));
        return words;
    }

    private String path() {
        Stream<String> ofTools = tools.installations().stream()
                .filter(folder -> !folder.toString().contains("/node_modules/"))
                .map(folder -> folder.endsWith("bin") ? folder : folder.resolve("bin"))
                .filter(Files::isDirectory)
                .map(Path::toString);
        Stream<String> ofTheUser = Stream.of(host.variable("PATH").orElse("").split(":"))
                .filter(folder -> isSystem(Path.of(folder).normalize()));
        return Stream.of(Stream.of(COMMANDS), ofTools, ofTheUser, SYSTEM_PATH.stream())
                .flatMap(some -> some)
                .distinct()
                .collect(Collectors.joining(":"));
    }
}
