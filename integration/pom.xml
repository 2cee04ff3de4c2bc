<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kilncl</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kiln-integration</artifactId>
  <name>Kiln integration tests</name>
  <description>Installs Kiln from a clone, and uses it from projects outside the checkout.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <!-- Puts this module after the four whose jars it compares with those of the clone. -->
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-algorithms</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-processor</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <proc>none</proc>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each fork would install Kiln again. -->
          <forkCount>1</forkCount>
          <argLine>
            --enable-native-access=ALL-UNNAMED
            -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m
          </argLine>
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
            <maven.settings>${session.request.userSettingsFile.path}</maven.settings>
            <kiln.version>${project.version}</kiln.version>
            <junit.version>${junit.version}</junit.version>
            <error-prone.version>${error-prone.version}</error-prone.version>
            <nullaway.version>${nullaway.version}</nullaway.version>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- Only a build that goes this far has made the sources and Javadoc jars. -->
          <execution>
            <id>default-test</id>
            <phase>verify</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
