<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outpost</groupId>
    <artifactId>outpost-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>outpost-mcp</artifactId>
  <description>A Model Context Protocol server for runs.</description>

  <properties>
    <library.phase>install</library.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp</artifactId>
      <version>2.2.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
