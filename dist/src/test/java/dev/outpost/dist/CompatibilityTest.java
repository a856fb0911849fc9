package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.cli.CommandList;
import dev.outpost.io.FileTrees;
import dev.outpost.result.ErrorCode;
import dev.outpost.support.Lab;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

public class CompatibilityTest {
    @Test
    void theExportedApiIsAsListed() throws Exception {
        Listing.check("api.txt", ExportedApi.ofProject(), CompatibilityTest::usersMustWrite);
    }

    @Test
    void theCommandsOptionsAndExitStatusesAreAsListed() {
        Set<String> facts = new TreeSet<>();
        CommandList.described().forEach((name, command) -> {
            for (OptionSpec option : command.options()) {
                for (String flag : CommandList.names(command, option)) {
                    describe(
                            "outpost " + name + ": " + flag + (option.arity().min() > 0 ? " VALUE" : ""),
                            option,
                            facts);
                }
            }
            for (PositionalParamSpec argument : command.positionalParameters()) {
                describe("outpost " + name + ": argument " + (argument.index().min() + 1), argument, facts);
            }
        });
        for (ErrorCode code : ErrorCode.values()) {
            facts.add("error " + code.name().toLowerCase(Locale.ROOT) + ": exit " + code.exitStatus());
        }

        Listing.check("cli.txt", facts, fact -> fact.endsWith(" is required"));
    }

    @Test
    void aRemovalAChangeOrANewAbstractMethodIsABreakAndAnAdditionIsNot() {
        assertThat(breaks(Grown.class)).isEmpty();
        assertThat(breaks(Changed.class))
                .containsExactly("removed or changed: T: names() java.util.List<String> [public default]");
        assertThat(breaks(Demanding.class))
                .containsExactly("newly demanded of users: T: close() void throws Exception [public abstract]");
    }

    public interface Released {
        default List<String> names() {
            return List.of();
        }
    }

    public interface Grown extends Hidden {
        default void added() {}
    }

    interface Hidden {
        default List<String> names() {
            return List.of();
        }
    }

    public interface Changed {
        default List<Object> names() {
            return List.of();
        }
    }

    public interface Demanding extends Hidden, AutoCloseable {}

    private static List<String> breaks(Class<?> successor) {
        return Listing.breaks(facts(Released.class), facts(successor), CompatibilityTest::usersMustWrite);
    }

    private static Set<String> facts(Class<?> type) {
        return new ExportedApi(Set.of(type.getPackageName()))
                .describe(type).stream()
                        .map(fact -> fact.replace(type.getCanonicalName(), "T"))
                        .collect(Collectors.toSet());
    }

    private static boolean usersMustWrite(String fact) {
        return fact.endsWith(" abstract]")
                && FileTrees.readIfPresent(Lab.root().resolve("compatibility/implemented-by-outpost.txt"))
                        .lines()
                        .noneMatch(Listing.subject(fact)::equals);
    }

    private static void describe(String fact, ArgSpec argument, Set<String> facts) {
        facts.add(fact);
        if (argument.isMultiValue()) {
            facts.add(fact + " can be repeated");
        }
        facts.add(fact + (argument.required() ? " is required" : ""));
    }
}
