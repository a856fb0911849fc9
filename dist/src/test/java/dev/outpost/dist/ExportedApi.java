package dev.outpost.dist;

import dev.outpost.support.Lab;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes, one fact a line, what code outside the project can use of it. */
final class ExportedApi {
    private static final int SHOWN =
            Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT | Modifier.FINAL;

    private final Set<String> packages;
    private final Set<String> facts = new TreeSet<>();

    ExportedApi(Set<String> packages) {
        this.packages = packages;
    }

    /** The packages that the project's modules on the class path export to everyone. */
    static Set<String> ofProject() throws IOException, ClassNotFoundException {
        Path[] entries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(entry ->
                        entry.startsWith(Lab.root()) && entry.toString().contains("/target/"))
                .toArray(Path[]::new);
        ExportedApi api = new ExportedApi(new HashSet<>());
        List<String> classes = new ArrayList<>();
        for (ModuleReference module : ModuleFinder.of(entries).findAll()) {
            for (ModuleDescriptor.Exports exports : module.descriptor().exports()) {
                if (!exports.isQualified()) {
                    api.packages.add(exports.source());
                    api.facts.add("module " + module.descriptor().name() + ": exports " + exports.source());
                }
            }
            try (ModuleReader reader = module.open();
                    Stream<String> files = reader.list()) {
                files.filter(file -> file.endsWith(".class") && !file.endsWith("-info.class"))
                        .forEach(file ->
                                classes.add(file.replaceFirst("\\.class$", "").replace('/', '.')));
            }
        }
        for (String name : classes) {
            if (api.packages.contains(name.substring(0, name.lastIndexOf('.')))) {
                api.describe(Class.forName(name, false, ExportedApi.class.getClassLoader()));
            }
        }
        return api.facts;
    }

    /** Adds the type's facts, and returns all so far. */
    Set<String> describe(Class<?> type) {
        if (!visible(type)) {
            return facts;
        }
        add(type, "is " + kind(type) + parameters(type.getTypeParameters()));
        if (type.isRecord()) {
            add(type, "has components " + join(type.getRecordComponents(), RecordComponent::getName));
        }
        Stream.of(type.getDeclaredConstructors())
                .filter(ExportedApi::shown)
                .forEach(made -> add(type, signature(made)));
        inherit(type, type, new HashSet<>());
        return facts;
    }

    /** Members of a hidden supertype count as the type's own, and so does every method left for a subclass to write. */
    private void inherit(Class<?> type, Class<?> from, Set<String> overridden) {
        boolean own = from == type || !visible(from);
        for (Method method : from.getDeclaredMethods()) {
            if (shown(method)
                    && overridden.add(method.getName() + List.of(method.getParameterTypes()))
                    && (own || (isAbstract(method) && isAbstract(type)))
                    && !(method.getName() + method.getParameterCount()).matches("equals1|hashCode0|toString0")) {
                add(type, signature(method));
            }
        }
        for (Field field : from.getDeclaredFields()) {
            if (own && shown(field)) {
                add(
                        type,
                        field.isEnumConstant()
                                ? "constant " + field.getName()
                                : field.getName() + " " + name(field.getGenericType(), field.getAnnotatedType())
                                        + modifiers(field));
            }
        }
        Stream.concat(Stream.ofNullable(from.getGenericSuperclass()), Stream.of(from.getGenericInterfaces()))
                .forEach(parent -> {
                    Class<?> raw =
                            (Class<?>) (parent instanceof ParameterizedType generic ? generic.getRawType() : parent);
                    if (!Set.of(Object.class, Enum.class, Record.class).contains(raw)) {
                        if (visible(raw)) {
                            add(type, "is a " + name(parent));
                        }
                        inherit(type, raw, overridden);
                    }
                });
    }

    private boolean visible(Class<?> type) {
        return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
                && (packages.contains(type.getPackageName()) || !type.getName().startsWith("dev.outpost."))
                && (type.getEnclosingClass() == null || visible(type.getEnclosingClass()));
    }

    private void add(Class<?> type, String fact) {
        facts.add(type.getCanonicalName() + ": " + fact);
    }

    private static boolean shown(Member member) {
        return !member.isSynthetic() && (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    private static boolean isAbstract(Method method) {
        return Modifier.isAbstract(method.getModifiers());
    }

    private static boolean isAbstract(Class<?> type) {
        return Modifier.isAbstract(type.getModifiers());
    }

    private static String kind(Class<?> type) {
        if (type.isEnum() || type.isRecord()) {
            return type.isEnum() ? "enum" : "record";
        }
        return (type.isSealed() ? "sealed " : "")
                + (type.isInterface() ? "interface" : Modifier.toString(type.getModifiers() & SHOWN) + " class");
    }

    private static String signature(Executable member) {
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < member.getGenericParameterTypes().length; i++) {
            arguments.add(name(member.getGenericParameterTypes()[i], member.getAnnotatedParameterTypes()[i]));
        }
        String list = String.join(", ", arguments);
        return (member instanceof Constructor<?> ? "new" : member.getName())
                + parameters(member.getTypeParameters())
                + "(" + (member.isVarArgs() ? list.replaceFirst("\\[]$", "...") : list) + ")"
                + (member instanceof Method method
                        ? " " + name(method.getGenericReturnType(), method.getAnnotatedReturnType())
                        : "")
                + (member.getExceptionTypes().length == 0
                        ? ""
                        : " throws " + join(member.getGenericExceptionTypes(), ExportedApi::name))
                + modifiers(member);
    }

    private static String modifiers(Member member) {
        return " [" + Modifier.toString(member.getModifiers() & SHOWN)
                + (member instanceof Method method && method.isDefault() ? " default]" : "]");
    }

    private static String parameters(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : "<"
                        + join(
                                variables,
                                variable -> variable + " extends " + join(variable.getBounds(), ExportedApi::name))
                        + ">";
    }

    private static String name(Type type, AnnotatedType use) {
        return (use.isAnnotationPresent(Nullable.class) ? "@Nullable " : "") + name(type);
    }

    private static String name(Type type) {
        return type.getTypeName().replaceAll("java\\.lang\\.(?=[A-Z])", "").replace('$', '.');
    }

    private static <T> String join(T[] items, Function<T, String> text) {
        return Stream.of(items).map(text).collect(Collectors.joining(", "));
    }
}
