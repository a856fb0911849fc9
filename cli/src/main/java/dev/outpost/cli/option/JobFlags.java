package dev.outpost.cli.option;

import dev.outpost.catalog.Providers;
import dev.outpost.document.DocumentReader;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.document.ValueType;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.ProviderKey;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The flags of a job, made from the table of its options and from the providers' keys. */
public final class JobFlags {
    private static final Set<Option> OF_THE_BRIEF =
            Set.of(Option.BRIEF, Option.BRIEF_FILE, Option.VALUE, Option.SLASH_COMMAND);

    private final Set<Option> offered;
    private final Map<Option, OptionSpec> options = new EnumMap<>(Option.class);
    private final Map<ProviderKey, OptionSpec> providerKeys = new LinkedHashMap<>();
    private boolean withProviderKeys = true;

    private JobFlags(Set<Option> offered) {
        this.offered = offered;
    }

    public static JobFlags all() {
        return new JobFlags(EnumSet.allOf(Option.class));
    }

    /** For a command whose argument is the brief. */
    public static JobFlags forRun() {
        return all().without("brief");
    }

    /** For a command that has its own brief and repository. */
    public static JobFlags forSetting() {
        JobFlags flags = all().without(
                        "repo", "resume", "name", "continue-conversation", "push", "pr", "pr-base", "forge", "review");
        flags.offered.removeAll(OF_THE_BRIEF);
        return flags;
    }

    public static JobFlags only(Option first, Option... others) {
        JobFlags flags = new JobFlags(EnumSet.of(first, others));
        flags.withProviderKeys = false;
        return flags;
    }

    public JobFlags without(String... keys) {
        offered.removeIf(option -> List.of(keys).contains(option.key()));
        return this;
    }

    public void addTo(CommandSpec command) {
        for (Option option : offered) {

            options.put(
                    option,
                    option.type() == ValueType.FLAG_OR_TEXT
                            ? OptionalValueFlag.add(command, option)
                            : add(
                                    command,
                                    List.of("--" + option.key()),
                                    option.type() == ValueType.FLAG,
                                    option.label(),
                                    option.help(),
                                    option));
            if (option == Option.SANDBOX && withProviderKeys) {
                for (ProviderKey key : Providers.commonKeys()) {
                    String keyHelp = key.help() + (key.type() == ProviderKey.Type.LIST ? " Repeatable." : "");
                    providerKeys.put(
                            key,
                            add(command, key.flags(), key.type() == ProviderKey.Type.FLAG, key.label(), keyHelp, key));
                }
            }
        }
    }

    /** Every flag with a value is parsed as a list of texts, so that types and repeats are reported in Outpost's words. Help finds its topic by the declaration. */
    private static OptionSpec add(
            CommandSpec command, List<String> names, boolean isSwitch, String label, String help, Object declaration) {
        OptionSpec.Builder flag = OptionSpec.builder(names.toArray(String[]::new))
                .description(help)
                .userObject(declaration);
        OptionSpec spec = (isSwitch
                        ? flag.type(Boolean.class).negatable(!names.get(0).startsWith("--no-"))
                        : flag.type(List.class)
                                .auxiliaryTypes(String.class)
                                .arity("1")
                                .paramLabel(label))
                .build();
        command.addOption(spec);
        return spec;
    }

    public static Job job(JobDocument document) {
        return Job.builder().change(empty -> document).build();
    }

    public static JobDocument withoutBrief(JobDocument document) {
        return document.without(OF_THE_BRIEF::contains);
    }

    /** What was typed. */
    public JobDocument document(Source source) {
        return document(source, Set.of(), Map.of());
    }

    /** The same with a brief that was given as an argument. */
    public JobDocument document(Source source, @Nullable String brief) {
        return document(source, Set.of(), brief == null ? Map.of() : Map.of("brief", brief));
    }

    /** One document without a brief for each agent that is named: the coding agents, and then the commands. */
    public List<JobDocument> eachAgent(Source source) {
        List<Map<String, Object>> agents = Stream.of(Option.AGENT, Option.COMMAND)
                .flatMap(option -> texts(option).stream().map(text -> Map.<String, Object>of(option.key(), text)))
                .toList();
        Set<Option> apart = EnumSet.of(Option.AGENT, Option.COMMAND, Option.BRIEF_FILE);
        return (agents.isEmpty() ? List.of(Map.<String, Object>of()) : agents)
                .stream()
                        .map(agent -> withoutBrief(document(source, apart, agent))
                                .without(option -> option.isAgentSetting()
                                        && agent.containsKey("command")
                                        && !texts(Option.AGENT).isEmpty()))
                        .map(job -> job.without(option -> option == Option.BASE_URL
                                && job.urlOf(job.text(Option.AGENT).orElseThrow())
                                        .isPresent()))
                        .toList();
    }

    /** Each brief that is given, by the name of its file. */
    public Map<String, Brief> briefs(Source source, @Nullable String argument) {
        Map<String, Object> text = argument == null ? Map.of() : Map.of("brief", argument);
        Map<String, Brief> briefs = new LinkedHashMap<>();
        for (String file : texts(Option.BRIEF_FILE)) {
            Map<String, Object> both = new HashMap<>(text);
            both.put("brief-file", file);
            briefs.put(file, brief(source, both));
        }
        return briefs.isEmpty() ? Map.of("", brief(source, text)) : briefs;
    }

    /** The brief in this file, with the values that were given. */
    public Brief briefIn(Source source, String file) {
        return brief(source, Map.of("brief-file", file));
    }

    private Brief brief(Source source, Map<String, Object> given) {
        Set<Option> others = EnumSet.complementOf(EnumSet.of(Option.VALUE, Option.SLASH_COMMAND));
        return job(document(source, others, given)).task().brief();
    }

    private JobDocument document(Source source, Set<Option> skipped, Map<String, Object> more) {
        Map<String, Object> entries = new LinkedHashMap<>(more);
        options.forEach((option, spec) -> {
            if (!skipped.contains(option)) {
                Function<String, Object> reader = switch (option.type()) {
                    case FLAG_OR_TEXT -> OptionalValueFlag::read;
                    case COUNT -> Integer::valueOf;
                    case AMOUNT -> text -> new BigDecimal(text).doubleValue();
                    default -> text -> text;
                };
                value(option.key(), spec, option.isList(), reader).ifPresent(value -> entries.put(option.key(), value));
            }
        });
        Map<String, Object> table = new LinkedHashMap<>();
        providerKeys.forEach((key, spec) -> value(
                        key.name(),
                        spec,
                        key.type() == ProviderKey.Type.LIST,
                        switch (key.type()) {
                            case INTEGER -> Integer::valueOf;
                            case NUMBER -> Double::valueOf;
                            default -> text -> text;
                        })
                .ifPresent(value -> table.put(key.name(), value)));
        return DocumentReader.read(entries, source).withTable(JobDocument.CHOSEN_PROVIDER, table, source);
    }

    private static Optional<Object> value(
            String key, OptionSpec spec, boolean isList, Function<String, Object> reader) {
        Object value = spec.getValue();
        if (isList || !(value instanceof List<?> texts)) {
            return Optional.ofNullable(value);
        }
        if (texts.size() > 1) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "--" + key + " is given more than once.",
                    key.equals("brief-file")
                            ? "For many briefs, use: outpost batch"
                            : key.matches("agent|command")
                                    ? "To let several agents try, use: outpost speculate"
                                    : "Give it once.");
        }
        try {
            return Optional.of(reader.apply(texts.get(0).toString()));
        } catch (NumberFormatException e) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "--" + key + ": '" + texts.get(0) + "' cannot be read as its number.",
                    "Use digits, and a decimal point only for processors and dollars.");
        }
    }

    private List<String> texts(Option option) {
        List<String> texts = options.containsKey(option) ? options.get(option).getValue() : null;
        return texts == null ? List.of() : texts;
    }
}
