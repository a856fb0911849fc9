package dev.outpost.support;

import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Wraps providers and leases in proxies, which forward every method, including those that the interfaces gain later. */
public final class Wrappers {
    private Wrappers() {}

    /** The call on the real object, with the arguments as they are by then. */
    public interface Call {
        @Nullable
        Object proceed() throws Throwable;
    }

    /** Sees each call. It may replace arguments in the array, and returns the call's result. */
    public interface Interceptor {
        @Nullable
        Object intercept(String method, Object[] arguments, Call call) throws Throwable;
    }

    /** Makes the interceptor for one sandbox's lease. */
    public interface LeaseInterceptors {
        Interceptor of(Host host, Locator locator);
    }

    public static <T> T wrap(Class<T> type, T real, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
                    Object[] arguments = given == null ? new Object[0] : given;
                    if (method.getName().equals("equals") && arguments[0] == proxy) {
                        return true;
                    }
                    return interceptor.intercept(method.getName(), arguments, () -> {
                        try {
                            return method.invoke(real, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
                }));
    }

    /** The same provider, with an interceptor on each lease that it acquires or finds. */
    public static SandboxProvider wrapLeases(SandboxProvider real, LeaseInterceptors interceptors) {
        return wrap(SandboxProvider.class, real, (method, arguments, call) -> {
            Object result = call.proceed();
            if (result instanceof Lease lease) {
                Locator locator = ((SandboxSpec) arguments[1]).locator();
                return wrap(Lease.class, lease, interceptors.of((Host) arguments[0], locator));
            }
            if (result instanceof Optional<?> found && found.orElse(null) instanceof Lease lease) {
                return Optional.of(
                        wrap(Lease.class, lease, interceptors.of((Host) arguments[0], (Locator) arguments[1])));
            }
            return result;
        });
    }
}
