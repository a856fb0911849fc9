<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own, as a user would write it. Run "mvn install" in Outpost's checkout first. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>box-provider</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <outpost.version>0.2.0</outpost.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost</artifactId>
      <version>${outpost.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.outpost</groupId>
      <artifactId>outpost-testkit</artifactId>
      <version>${outpost.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
    </plugins>
  </build>
</project>
