<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kilncl</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kiln-processor</artifactId>
  <name>Kiln processor</name>
  <description>The javac annotation processor that compiles kernels and writes their launchers.</description>

  <dependencies>
    <!-- What has the compile scope goes into the jar. It needs a relocation below, and its licence in META-INF/licenses. -->
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
    <!-- Named, or the older one that Truth brings would win. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.auto.service</groupId>
      <artifactId>auto-service-annotations</artifactId>
      <version>${auto-service.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Only the package that takes fingerprints, so that both sides take the same. -->
    <dependency>
      <groupId>dev.kilncl</groupId>
      <artifactId>kiln-runtime</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- The processor runs in a cold JVM, where linking each concatenation costs more than it saves. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.auto.service</groupId>
              <artifactId>auto-service</artifactId>
              <version>${auto-service.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.kilncl.processor</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>com.palantir.javapoet:*</include>
                  <include>org.ow2.asm:*</include>
                  <include>dev.kilncl:kiln-runtime</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation><pattern>org.objectweb.asm</pattern><shadedPattern>dev.kilncl.processor.shaded.asm</shadedPattern></relocation>
                <relocation><pattern>dev.kilncl.runtime.internal.classfile</pattern><shadedPattern>dev.kilncl.processor.shaded.classfile</shadedPattern></relocation>
                <relocation><pattern>dev.kilncl.runtime.internal.term</pattern><shadedPattern>dev.kilncl.processor.shaded.term</shadedPattern></relocation>
                <relocation><pattern>com.palantir.javapoet</pattern><shadedPattern>dev.kilncl.processor.shaded.javapoet</shadedPattern></relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>dev.kilncl:kiln-runtime</artifact>
                  <includes>
                    <include>dev/kilncl/runtime/internal/classfile/**</include>
                    <include>dev/kilncl/runtime/internal/term/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <!-- A build that changes nothing starts from the jar that the last one shaded. -->
                    <exclude>dev/kilncl/processor/shaded/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <!-- Keeps this module's own manifest. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
              </transformers>
              <!-- The POM that is installed. Later goals take its folder for this module's base. -->
              <dependencyReducedPomLocation>${project.build.directory}/dependency-reduced-pom.xml</dependencyReducedPomLocation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Shading always writes the jar anew. It gets its input's time, or every build would recompile all kernels. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <touch>
                  <fileset dir="${project.build.directory}" includes="original-${project.build.finalName}.jar"/>
                  <globmapper from="original-*" to="${project.build.directory}/*"/>
                </touch>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <configuration>
          <archive>
            <!-- It would be the reduced POM, which differs with the active profiles. -->
            <addMavenDescriptor>false</addMavenDescriptor>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- Only the entry point: the stages are public for each other. -->
          <excludePackageNames>dev.kilncl.processor.*</excludePackageNames>
          <!-- On the module path it could not see the runtime's package that is shaded in. -->
          <legacyMode>true</legacyMode>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>com.google.testing.compile</groupId>
          <artifactId>compile-testing</artifactId>
          <version>0.24.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
