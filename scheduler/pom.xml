<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>offload-scheduler</artifactId>
  <description>Policies that share slots between jobs, and the trace simulator.</description>

  <properties>
    <!-- Traces from the Parallel Workloads Archive. The tests that need them are skipped without it. -->
    <swf.dir>${maven.multiModuleProjectDirectory}/../shared/swf</swf.dir>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <swf.dir>${swf.dir}</swf.dir>
          </systemPropertyVariables>
          <properties>
            <configurationParameters>
              jqwik.database = ${project.build.directory}/jqwik-database
              jqwik.reporting.onlyfailures = true
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
