<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>offload-integration-tests</artifactId>
  <description>Tests under a real mpiexec, with real signals.</description>

  <properties>
    <failIfNoTests>true</failIfNoTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-examples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-processor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-devices</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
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
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The project that offload new writes is outside the reactor, so it is linted here. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../cli/src/main/project/src/main/java</root>
                <root>${project.basedir}/../cli/src/main/project/src/test/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <includes>
            <include>dev/offload/it/*Test</include>
          </includes>
          <!-- The harness must need no access flags. -->
          <argLine>-ea -XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${native.access}</argLine>
          <systemPropertyVariables>
            <checkout>${maven.multiModuleProjectDirectory}</checkout>
            <!-- Most hosts live for two seconds, which the optimizing compiler only lengthens. -->
            <offload.test.jvm-flags>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dsoak=${soak}</offload.test.jvm-flags>
            <offloadVersion>${project.version}</offloadVersion>
            <!-- ArchUnit would warn that it has no logger. -->
            <slf4j.internal.verbosity>ERROR</slf4j.internal.verbosity>
          </systemPropertyVariables>
          <environmentVariables>
            <PATH>${maven.multiModuleProjectDirectory}/bin:${env.PATH}</PATH>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <!-- Or the first test on several nodes would spend its time limit on building the launcher. -->
          <execution>
            <phase>process-test-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <executable>${maven.multiModuleProjectDirectory}/openmpi/provide</executable>
              <commandlineArgs>--launcher</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the tests that start a Slurm of their own. See docs/internals/testing-gpus-and-slurm.md. -->
    <profile>
      <id>slurm</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <includes combine.children="append">
                <include>dev/offload/it/RealSlurmChecks</include>
              </includes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
