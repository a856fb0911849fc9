<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outpost</groupId>
    <artifactId>outpost-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>outpost-bench</artifactId>
  <description>Races Outpost against Sandcastle and bare Docker.</description>
  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost</artifactId>
    </dependency>
  </dependencies>
</project>
