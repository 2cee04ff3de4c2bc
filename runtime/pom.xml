<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kilncl</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kiln-runtime</artifactId>
  <name>Kiln runtime</name>
  <description>Devices, contexts and device arrays: runs compiled kernels.</description>

  <dependencies>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Linking invokedynamic concatenations would delay a program's first launch. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The fault tests check messages and frames that HotSpot drops from frequent throws. -->
          <argLine>--enable-native-access=ALL-UNNAMED -XX:-OmitStackTraceInFastThrow</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
