package dev.outpost.served;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.DiffOptions;
import dev.outpost.run.FileChange;
import dev.outpost.support.Cli;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CallerAccessTest extends ServedScenario {
    private Job job(String document) {
        return user.outpost()
                .callerAccess(List.of(user.repository()), Job.builder().build())
                .job(document.replace('\'', '"'));
    }

    private void settings(String toml) {
        FileTrees.write(user.home().resolve(".config/outpost/config.toml"), toml);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'sandbox': 'local'",
                "'sandbox': 'bubblewrap'",
                "'docker': {'mounts': ['/:/host']}",
                "'env': ['HOME']",
                "'env-file': ['absent']",
                "'brief-file': 'README.md'",
                "'file': ['~/.gitconfig:~/x']",
                "'copy': ['.env']",
                "'notify': 'true'",
                "'in-place': true",
                "'branch': 'main'",
                "'branch-mode': 'current'",
                "'base-url': 'https://other.example'",
                "'broker-key': false",
                "'egress': 'open'",
                "'allow': ['other.example']",
                "'push': true",
                "'pr': true",
                "'review': false",
                "'no-verify': true",
                "'verify': 'true'",
                "'max-diff': 101",
                "'cost-budget': 2.5",
                "'schema': '/etc/hostname'",
                "'services': ['/tmp/compose.yaml']",
                "'trust': ['mounts']",
                "'mcp': 'mcp.json'"
            })
    void aCallerGetsNoMoreOfTheHostAndLoosensNoRule(String entry) {
        settings("verify = 'make'\nmax-diff = 100\ncost-budget = 2\negress = 'model-only'\n");
        assertThatThrownBy(() -> job("{" + entry + "}")).hasMessageContaining("A remote caller may not");
    }

    @Test
    void aCallerMayTightenTheSettings() {
        settings("verify = 'make'\ncost-budget = 2\ntimeout = '5m'\n");
        JsonNode job = Json.MAPPER.readTree(
                job("{'brief': 'Go.', 'agent': 'codex', 'verify': 'make', 'cost-budget': 1.5, 'token-budget': 9, 'review': true, 'protect': ['pom.xml'], 'name': 'a'}")
                        .toJson());
        assertThat(Stream.of("agent", "cost-budget", "timeout", "review", "repo")
                        .map(key -> job.path(key).asString()))
                .containsExactly("codex", "1.5", "5m", "true", user.repository().toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"command", "acp", "setup", "verify"})
    void aCallersScriptRunsOnlyInASandbox(String key) {
        String document = "{'" + key + "': 'id'}";
        assertThat(job(document).toJson()).contains(key);
        settings("sandbox = 'local'\n");
        assertThatThrownBy(() -> job(document)).hasMessageContaining("where there is no sandbox");
    }

    @Test
    void aResumptionKeepsTheRulesAndThePlaceOfItsRun() {
        new Cli(user)
                .run("run", "--sandbox=local", "--name=first", "--verify=false", "--command=" + commit("one"))
                .expect(1);
        assertThatThrownBy(() -> job("{'resume': 'first', 'verify': 'true'}"))
                .hasMessageContaining("replace the check");
        assertThatThrownBy(() -> job("{'resume': 'first', 'command': 'id'}"))
                .hasMessageContaining("where there is no sandbox");
        assertThat(job("{'resume': 'first'}").task().verify()).contains("false");
    }

    @Test
    void aPatchIsSplitIntoFilesWhateverTheirNamesAndContents() {
        user.sh("seq 50 > 'old name'; echo a > tool; echo b > gone; git add .; git commit -qm More");
        String id = typed("""
                git mv 'old name' 'new "name"'; chmod +x tool; rm gone; ln -s /etc link; printf '\\0' > blob; : > 'é b'
                printf 'diff --git a/x b/x\\r\\n++ y' > "$(printf 'a\\tb\\n\\033')"; seq 200000 > large; sed -i s/two/2/ README.md
                git add .; git commit -qm All""");
        List<FileChange> files = runs().changes(id, DiffOptions.Scope.WORK);

        assertThat(files)
                .extracting(file -> file.kind() + " " + file.previousPath().orElse("") + ">" + file.path() + " "
                        + file.newMode().orElse("") + " +" + file.insertions() + "-" + file.deletions()
                        + (file.isBinary() ? " binary" : "") + (file.hunks().isEmpty() ? " large" : ""))
                .containsExactly(
                        "MODIFIED >README.md  +1-1",
                        "ADDED >a\tb\n\033 100644 +2-0",
                        "ADDED >blob 100644 +0-0 binary",
                        "DELETED >gone  +0-1",
                        "ADDED >large 100644 +200000-0 large",
                        "ADDED >link 120000 +1-0",
                        "RENAMED old name>new \"name\"  +0-0",
                        "MODIFIED >tool 100755 +0-0",
                        "ADDED >é b 100644 +0-0");
        assertThat(files.get(1).hunks())
                .contains("@@ -0,0 +1,2 @@\n+diff --git a/x b/x\r\n+++ y\n\\ No newline at end of file\n");
    }

    @Test
    void aListingSeesAChangeToARecordThatItHasRemembered() {
        String id = typed(commit("one"));
        String age = "touch -d '1 hour ago' ../state/runs/" + id + "/record.json";
        user.sh(age);
        assertThat(runs().list()).extracting(Result::status).containsExactly(Status.HELD);
        runs().discard(id);
        user.sh(age);
        assertThat(runs().list()).extracting(Result::status).containsExactly(Status.DISCARDED);
    }
}
