<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kilncl</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kiln-fuzz</artifactId>
  <name>Kiln fuzzer</name>
  <description>Compares random kernels on an OpenCL device with the JVM.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-processor</artifactId>
    </dependency>
    <!-- javac warns when it cannot find an annotation that KilnProcessor carries. -->
    <dependency>
      <groupId>com.google.auto.service</groupId>
      <artifactId>auto-service-annotations</artifactId>
      <version>${auto-service.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
