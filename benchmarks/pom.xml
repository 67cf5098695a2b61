<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>offload-benchmarks</artifactId>
  <description>Measures the runtime. Start it with benchmarks/run.</description>

  <dependencies>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-processor</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-openmpi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-examples</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-recovery</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.offload</groupId>
              <artifactId>offload-processor</artifactId>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
