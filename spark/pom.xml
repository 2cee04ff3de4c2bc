<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kilncl</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kiln-spark-sample</artifactId>
  <name>Kiln Spark sample</name>
  <description>K-means over Parquet, on the GPUs that Apache Spark assigns.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-runtime</artifactId>
    </dependency>
    <!-- Maven orders modules by their dependencies, and a processor path does not count as one. -->
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-processor</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
      <exclusions>
        <!-- A quarter of the download, for streaming and the history server. -->
        <exclusion>
          <groupId>org.rocksdb</groupId>
          <artifactId>rocksdbjni</artifactId>
        </exclusion>
      </exclusions>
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
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests' JVM is Spark's driver. With a hosts file, Java never asks a name server. -->
          <argLine>
            --enable-native-access=ALL-UNNAMED
            --add-opens=java.base/java.io=ALL-UNNAMED
            --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
            --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/java.util=ALL-UNNAMED
            --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
            -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC
            -Djava.net.preferIPv4Stack=true
            "-Djdk.net.hosts.file=${project.build.testOutputDirectory}/hosts"
            "-Djava.io.tmpdir=${project.build.directory}"
          </argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
            <!-- Two devices, which stand in for GPUs. -->
            <POCL_DEVICES>pthread pthread</POCL_DEVICES>
            <POCL_CACHE_DIR>${project.build.directory}/pocl</POCL_CACHE_DIR>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
