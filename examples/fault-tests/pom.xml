<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>fault-tests</artifactId>
  <version>1.0</version>
  <description>A program that is tested under faults. Install Offload, put its bin on the PATH, and run: mvn test</description>

  <properties>
    <offload.version>0.1.0-SNAPSHOT</offload.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-runtime</artifactId>
      <version>${offload.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-testkit</artifactId>
      <version>${offload.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>dev.offload</groupId>
              <artifactId>offload-processor</artifactId>
              <version>${offload.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
    </plugins>
  </build>
</project>
