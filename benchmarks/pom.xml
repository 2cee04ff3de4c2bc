<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kilncl</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kiln-benchmarks</artifactId>
  <name>Kiln benchmarks</name>
  <description>Times Kiln beside hand-written OpenCL C, Aparapi and parallel Java.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-algorithms</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-samples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- One benchmark times it. Maven also needs this to order the modules. -->
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-processor</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.aparapi</groupId>
      <artifactId>aparapi</artifactId>
      <version>3.0.0</version>
      <exclusions>
        <exclusion>
          <groupId>org.scala-lang</groupId>
          <artifactId>scala-library</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.joml</groupId>
      <artifactId>joml</artifactId>
      <version>${joml.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>dev.kilncl</groupId>
              <artifactId>kiln-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
