<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>licet</groupId>
    <artifactId>licet</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>licet-migrations</artifactId>
  <description>Brings what earlier releases stored up to date, when a process starts.</description>

  <dependencies>
    <dependency>
      <groupId>licet</groupId>
      <artifactId>licet-transparency-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
