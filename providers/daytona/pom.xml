<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outpost</groupId>
    <artifactId>outpost-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../..</relativePath>
  </parent>
  <artifactId>outpost-daytona</artifactId>
  <description>Runs sandboxes in Daytona.</description>
  <properties>
    <library.phase>install</library.phase>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost-hosted</artifactId>
    </dependency>
  </dependencies>
</project>
