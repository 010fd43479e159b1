//! Projects that their own tools build, and additions to the judge's own builds.

use crate::repository::outcomes;
use crate::sandbox::{Sandbox, needs};

const BY_DEFINITION: &str =
    "#include <stdio.h>\n#ifndef N\n#define N 0\n#endif\nint main(void) { printf(\"%d\", N); }";

/// The right answer is 8.
fn with_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "8");
    sandbox
}

#[test]
#[ignore = "slow"]
fn cargo_builds_a_project_with_its_dependencies_and_any_of_its_programs() {
    needs!("cargo");
    let sandbox = Sandbox::new();
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    sandbox.write(
        "Cargo.toml",
        package("all") + "[dependencies]\nfour.path = 'four'\n[features]\ndefault = ['x']\nx = []",
    );
    sandbox
        .write("four/Cargo.toml", package("four"))
        .write("four/src/lib.rs", "pub const N: u8 = 4;");
    sandbox.write("src/lib.rs", "pub fn eight() -> u8 { 2 * four::N }");
    sandbox.write("src/bin/a.rs", r#"fn main() { println!("{}", all::eight()) }"#);
    sandbox.write(
        "src/bin/b.rs",
        r#"fn main() { println!("{}", if cfg!(feature = "x") { 8 } else { 0 }) }"#,
    );
    for name in ["a", "b"] {
        sandbox.write(
            &format!("p/{name}/judge.toml"),
            format!("solution = '../../src/bin/{name}.rs'"),
        );
        sandbox.write(&format!("p/{name}/1.in"), "").write(&format!("p/{name}/1.out"), "8");
    }
    assert_eq!(outcomes(&sandbox, "."), "p/a/src/bin/a.rs:AC p/b/src/bin/b.rs:AC");
    sandbox.judge("p/a -s .").exits(2).says("the project has 2 programs");
    sandbox
        .write("four/src/lib.rs", "pub const N: u8 = 5;")
        .judge("src/bin/a.rs")
        .exits(1)
        .says("got 10");
    sandbox
        .write("src/bin/c.rs", "fn main() {}")
        .judge(".")
        .exits(2)
        .says("src/bin/c.rs: a solution with nothing");
    assert_eq!(sandbox.write("src/lib.rs", "fn (").verdicts("p/a"), "1:CE");
    sandbox
        .write("Cargo.toml", "[package")
        .judge("p/b")
        .exits(2)
        .says("`cargo` can't build the project");
}

#[test]
#[ignore = "slow"]
fn each_program_of_a_project_gets_its_own_cases_and_the_projects_flags() {
    needs!("cargo cmake make gcc");
    let sandbox = Sandbox::new();
    sandbox.write("rust/Cargo.toml", "[package]\nname = 'p'\nedition = '2024'");
    for name in ["a", "b"] {
        sandbox.write(
            &format!("rust/src/bin/{name}.rs"),
            format!("fn main() {{ print!(\"{name}\") }}"),
        );
        sandbox
            .write(&format!("rust/tests/{name}/1.in"), "")
            .write(&format!("rust/tests/{name}/1.out"), name);
    }
    let targets = "add_compile_definitions(N=8)\nadd_executable(a a/main.c)";
    sandbox.write(
        "c/CMakeLists.txt",
        format!("cmake_minimum_required(VERSION 3.14)\nproject(p C)\n{targets}"),
    );
    sandbox.write("c/a/main.c", BY_DEFINITION).write("c/a/1.in", "").write("c/a/1.out", "8");
    assert_eq!(outcomes(&sandbox, "."), "c/a/main.c:AC rust/src/bin/a.rs:AC rust/src/bin/b.rs:AC");
    sandbox.judge("rust/src/bin/b.rs").exits(0);
}

#[test]
#[ignore = "slow"]
fn cargo_projects_of_one_name_do_not_share_a_build() {
    needs!("cargo");
    let sandbox = Sandbox::new();
    sandbox.write(".cargo/config.toml", "build.target-dir = '../shared'");
    for (name, answer) in [("a", 8), ("b", 9)] {
        sandbox.write(&format!("{name}/Cargo.toml"), "[package]\nname = 'p'\nedition = '2024'");
        sandbox
            .write(&format!("{name}/src/main.rs"), format!("fn main() {{ print!(\"{answer}\") }}"));
        sandbox.write(&format!("{name}/1.in"), "").write(&format!("{name}/1.out"), "8");
    }
    assert_eq!(outcomes(&sandbox, ". -j 1"), "a/.:AC b/.:WA");
}

#[test]
#[ignore = "slow"]
fn go_builds_a_module_with_its_packages() {
    needs!("go");
    let sandbox = with_case();
    let main = |value: &str| {
        format!("package main\nimport (\"fmt\"; \"m/lib\")\nfunc main() {{ fmt.Println({value}) }}")
    };
    sandbox
        .write("go.mod", "module m\ngo 1.19")
        .write("lib/lib.go", "package lib\nconst N = 8")
        .write("cmd/a/main.go", main("lib.N"));
    for arguments in ["", ".", "-s cmd/a", "-s cmd/a/main.go"] {
        sandbox.judge(arguments).exits(0);
    }
    sandbox.write("cmd/b/main.go", main("lib.M")).judge("-s .").exits(2).says("2 programs");
    assert_eq!(sandbox.verdicts("-s cmd/b"), "1:CE");
}

#[test]
#[ignore = "slow"]
fn cmake_builds_a_project_outside_its_folder() {
    needs!("cmake make gcc");
    let sandbox = with_case();
    let targets = "add_library(lib SHARED lib/lib.c)\ntarget_compile_definitions(lib PRIVATE N=8)\nadd_executable(app src/main.c)\ntarget_link_libraries(app lib)\nadd_executable(unit_tests check.c)";
    sandbox.write(
        "CMakeLists.txt",
        format!("cmake_minimum_required(VERSION 3.14)\nproject(p C)\n{targets}"),
    );
    sandbox.write("lib/lib.c", "int n(void) { return N; }").write("check.c", "int main(void) {}");
    sandbox.write(
        "src/main.c",
        "#include <stdio.h>\nint n(void);\nint main(void) { printf(\"%d\", n()); }",
    );
    let before = sandbox.list("");
    sandbox.judge(".").exits(0);
    sandbox.judge("-s src/main.c").exits(0);
    assert_eq!(sandbox.list(""), before);
    assert_eq!(
        sandbox.write("lib/lib.c", "int n(void) { return N + 1; }").verdicts("-s ."),
        "1:WA"
    );
    assert_eq!(sandbox.write("lib/lib.c", "int n(void) { return M; }").verdicts("-s ."), "1:CE");
}

#[test]
#[ignore = "slow"]
fn maven_builds_a_project_with_its_dependencies() {
    needs!("mvn javac dpkg");
    let sandbox = with_case();
    let plugin = |name: &str| {
        let versions = std::fs::read_dir(format!(
            "/usr/share/maven-repo/org/apache/maven/plugins/maven-{name}-plugin"
        ))
        .ok()?;
        let version =
            versions.flatten().map(|entry| entry.file_name().into_string().unwrap()).max()?;
        Some(format!(
            "<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        ))
    };
    let Some(plugins) =
        ["compiler", "resources", "dependency"].map(plugin).into_iter().collect::<Option<String>>()
    else {
        return crate::sandbox::skip("Debian's plugins for Maven");
    };
    let library = "<groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>debian</version>";
    let settings = "<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>";
    let name = "<modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId><version>1</version>";
    sandbox.write("pom.xml", format!("<project>{name}{settings}<dependencies><dependency>{library}</dependency></dependencies><build><plugins>{plugins}</plugins></build></project>"));
    sandbox.write(".mvn/maven.config", "--offline\n-Dmaven.repo.local=/usr/share/maven-repo\n");
    let main = |value: &str| {
        format!(
            "package p; public class App {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    sandbox.write(
        "src/main/java/p/App.java",
        main("org.apache.commons.lang3.StringUtils.strip(\" 8\")"),
    );
    sandbox.judge("").exits(0);
    sandbox.judge("-s src/main/java/p/App.java").exits(0);
    assert_eq!(sandbox.write("src/main/java/p/App.java", main("missing")).verdicts("-s ."), "1:CE");
}

#[test]
fn a_makefile_comes_first_and_finds_what_lies_above_its_folder() {
    needs!("make gcc");
    let sandbox = with_case();
    sandbox
        .write("common.mk", "CFLAGS = -DN=8\n")
        .write("p/Makefile", "include ../common.mk\nmain: main.c\n");
    sandbox.write("p/main.c", BY_DEFINITION);
    sandbox.judge("-s p").exits(0);
    assert_eq!(sandbox.list("p"), ["Makefile", "main.c"]);
    assert_eq!(sandbox.write("common.mk", "LDLIBS = -lnone_such\n").verdicts("-s p"), "1:CE");
}

#[test]
#[ignore = "slow"]
fn include_folders_and_flags_join_the_usual_build_and_are_never_stale() {
    needs!("gcc");
    let sandbox = with_case();
    sandbox
        .write("judge.toml", "[language.c]\ninclude = ['lib']\nflags = ['-DA=5']")
        .write("lib/b.h", "#define B 3");
    sandbox.write(
        "p/a.c",
        "#include <stdio.h>\n#include <b.h>\nint main(void) { printf(\"%d\", A + B); }",
    );
    sandbox.judge("-s p/a.c").exits(0);
    sandbox.write("lib/b.h", "#define B 4").judge("-s p/a.c").exits(1);
    sandbox
        .write("judge.toml", "[language.c]\ninclude = ['lib']\nflags = ['-DA=4']")
        .judge("-s p/a.c")
        .exits(0);
    sandbox
        .write("judge.toml", "language.c.include = ['lbi']")
        .judge("-s p/a.c")
        .exits(2)
        .says("no such folder");
}

#[test]
#[ignore = "slow"]
fn the_header_of_everything_serves_a_compiler_that_lacks_it() {
    needs!("g++ bash");
    let sandbox = with_case();
    let hide = r#"for own in $(g++ -xc++ -E -v /dev/null 2>&1 | grep '^ /[^ ]*c++[^ ]*$'); do
      [ -e $own/bits/stdc++.h ] && cp -RL $own ../headers && rm ../headers/bits/stdc++.h && own=$PWD/../headers
      printf "'-isystem', '%s', " $own; done"#;
    let folders = sandbox.feed("bash", hide).exits(0).stdout;
    sandbox.write("judge.toml", format!("language.cpp.flags = ['-nostdinc++', {folders}]"));
    sandbox.write(
        "a.cpp",
        "#include <bits/stdc++.h>\nint main() { std::cout << std::gcd(8, std::popcount(255u)); }",
    );
    assert!(sandbox.path("../headers").is_dir());
    sandbox.judge("-s a.cpp").exits(0);
}
