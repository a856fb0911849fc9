package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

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
import dev.outpost.job.Job;
import dev.outpost.result.CheckState;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.store.RunStore;
import dev.outpost.support.Cli;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills the owner just before each write of its record, which a debugger's breakpoint finds, and then finishes the job. */
class EveryTransitionTest extends Scenario {

    /** The first write is left out, since nothing exists before it. */
    static Stream<Arguments> writes() {
        return IntStream.rangeClosed(2, 9)
                .boxed()
                .map(write -> Arguments.of(write % 2 == 0 ? Where.MOUNTED : Where.ISOLATED, write));
    }

    static Stream<Arguments> theOtherPlacement() {
        return IntStream.rangeClosed(2, 9)
                .boxed()
                .map(write -> Arguments.of(write % 2 == 0 ? Where.ISOLATED : Where.MOUNTED, write));
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("theOtherPlacement")
    void onTheOtherPlacement(Where where, int write) throws Exception {
        recoveryAndResumptionLandTheWorkOnce(where, write);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void recoveryAndResumptionLandTheWorkOnce(Where where, int write) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--branch-mode=integrate",
                "--verify=test -e new.txt",
                "--command=test -e new.txt || { " + COMMIT + "; }; echo half > half.txt"));
        command.addAll(where.flags());
        killBefore(write, command);

        Result run = runs().recover(runs().needingRecovery().get(0).id());
        if (write > 4) {
            assertThat(kept(run, "half.txt") + kept(run, "new.txt")).isEqualTo("halfnew");
        }
        if (run.status() != Status.SUCCEEDED) {
            assertThat(subjects("main")).isEqualTo("first");
            run = run(Job.builder().resume(run.id()));
        }

        assertThat(run.check()).isEqualTo(CheckState.PASSED);
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(user.sh("git fsck --no-dangling; git status --porcelain")).isEmpty();
    }

    private void killBefore(int write, List<String> command) throws Exception {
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
                    assertThat(event)
                            .as("the owner ended after %d writes", writes)
                            .isNotInstanceOf(VMDisconnectEvent.class);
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
        } finally {
            connector.stopListening(arguments);
        }
    }
}
