<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outpost</groupId>
    <artifactId>outpost-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>outpost-server-tests</artifactId>
  <description>Tests of the servers and the page. They are apart so that these jars slow no other test's JVMs.</description>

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
      <artifactId>outpost-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost-mcp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
