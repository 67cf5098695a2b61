<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- It has no parent, so that importing it sets the version of no other library. -->
  <groupId>dev.offload</groupId>
  <artifactId>offload-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Offload's published artifacts.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-checkpoint-store</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-devices</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-launcher</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-openmpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.offload</groupId>
        <artifactId>offload-recovery</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- Here, because spotless:apply must find its plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
