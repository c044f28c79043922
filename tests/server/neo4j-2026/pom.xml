<?xml version="1.0" encoding="UTF-8"?>
<!-- The tests' second server. After a change here, run `python -m mirlink.server.pin` on this folder. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>mirlink</groupId>
  <artifactId>server</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>2026.08.1</version>
    </dependency>
  </dependencies>
</project>
