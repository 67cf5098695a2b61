<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>offload-transport-mpi</artifactId>
  <description>Starts ranks and links to them with Open MPI.</description>

  <properties>
    <unpublished>false</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-openmpi</artifactId>
    </dependency>
  </dependencies>
</project>
