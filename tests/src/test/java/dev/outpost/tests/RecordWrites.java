package dev.outpost.tests;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import dev.outpost.store.RunStore;
import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.util.List;
import java.util.Map;

/** Finds each write of a run's record with a debugger's breakpoint. */
final class RecordWrites {
    private RecordWrites() {}

    /** Runs the command, and kills it just before this write, counted from one. Returns false if it ended before that. */
    static boolean killBefore(Scratch user, int write, List<String> command) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        String address = connector.startListening(arguments);
        try (Cli.Started owner = new Cli(user)
                .jvm("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + address.replaceFirst(".*:", ""))
                .start(command.toArray(String[]::new))) {
            VirtualMachine machine = connector.accept(arguments);
            ClassPrepareRequest loading = machine.eventRequestManager().createClassPrepareRequest();
            loading.addClassFilter(RunStore.class.getName());
            loading.enable();
            for (int writes = 0; writes < write; ) {
                EventSet events = machine.eventQueue().remove();
                for (Object event : events) {
                    if (event instanceof VMDisconnectEvent) {
                        owner.await().expect(0);
                        return false;
                    }
                    if (event instanceof ClassPrepareEvent loaded) {
                        ReferenceType store = loaded.referenceType();
                        machine.eventRequestManager()
                                .createBreakpointRequest(
                                        store.methodsByName("save").get(0).location())
                                .enable();
                    }
                    writes += event instanceof BreakpointEvent ? 1 : 0;
                }
                if (writes < write) {
                    events.resume();
                }
            }
            owner.signal("KILL");
            owner.await().expect(137);
            return true;
        } finally {
            connector.stopListening(arguments);
        }
    }
}
