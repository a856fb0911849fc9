<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outpost</groupId>
    <artifactId>outpost-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../..</relativePath>
  </parent>
  <artifactId>outpost-hosted</artifactId>
  <description>What the hosted providers share. It has no API of its own.</description>
  <properties>
    <library.phase>install</library.phase>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost</artifactId>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- With no package to show, the Javadoc is the module's own page. -->
          <additionalOptions>
            <additionalOption>--module dev.outpost.hosted</additionalOption>
          </additionalOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
