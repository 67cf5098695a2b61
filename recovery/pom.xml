<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>offload-recovery</artifactId>
  <description>The coordinator, as a state machine with no I/O, thread or clock.</description>

  <properties>
    <unpublished>false</unpublished>
  </properties>
</project>
