<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>offload-openmpi</artifactId>
  <description>The classes of Open MPI's mpi.jar, which provide has compiled in the user's cache.</description>

  <properties>
    <unpublished>false</unpublished>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>bash</executable>
              <workingDirectory>${project.build.outputDirectory}</workingDirectory>
              <arguments>
                <argument>-ec</argument>
                <argument>prefix=$("$0"); "$1" xf "$prefix/lib/mpi.jar" mpi</argument>
                <argument>${project.basedir}/provide</argument>
                <argument>${java.home}/bin/jar</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
