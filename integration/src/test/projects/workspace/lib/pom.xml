<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>demo</groupId>
    <artifactId>demo</artifactId>
    <version>1</version>
  </parent>
  <artifactId>lib</artifactId>
</project>
