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
    <!-- Runs the tests on rusticl, where there is no Maven. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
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
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Main-Class>dev.kilncl.runtime.Doctor</Main-Class>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
              <!-- Where the doctor looks. As a Class-Path, this would fail users' builds under
                   -Xlint:path -Werror, and would put this JNA before the one that they chose. -->
              <Kiln-Dependencies>kiln-annotations-${project.version}.jar jocl-${jocl.version}.jar jna-${jna.version}.jar ../../kiln-annotations/${project.version}/kiln-annotations-${project.version}.jar ../../../../org/jocl/jocl/${jocl.version}/jocl-${jocl.version}.jar ../../../../net/java/dev/jna/jna/${jna.version}/jna-${jna.version}.jar</Kiln-Dependencies>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- The package "launch" is exported for generated code only. -->
          <excludePackageNames>dev.kilncl.runtime.internal.*,dev.kilncl.runtime.internal,dev.kilncl.runtime.launch</excludePackageNames>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
