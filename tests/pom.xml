<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outpost</groupId>
    <artifactId>outpost-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>outpost-tests</artifactId>
  <description>Scenarios on real Git, engines and agent CLIs.</description>
  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Rootless Podman must be able to enter it from its own mount namespace, in which the lab lends no checkout. -->
          <workingDirectory>${java.io.tmpdir}</workingDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
