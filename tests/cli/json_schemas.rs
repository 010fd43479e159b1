//! Real settings and reports fit the published JSON Schemas, by the word of a validator that isn't ours.

use crate::sandbox::{Said, Sandbox, needs, repository};

fn validate(sandbox: &Sandbox, schema: &str, files: &str) -> Said {
    let published = std::fs::read(repository(&format!("docs/schemas/{schema}.json"))).unwrap();
    sandbox.write("schema.json", published);
    sandbox.run(&format!("check-jsonschema --schemafile schema.json {files}"))
}

#[test]
fn init_points_to_a_copy_of_the_schema_and_keeps_one_that_is_there() {
    let published = std::fs::read_to_string(repository("docs/schemas/settings.json")).unwrap();
    let sandbox = Sandbox::new();
    sandbox
        .write("problem.txt", "Input: n = 1\nOutput: 2\n")
        .judge("init --from problem.txt")
        .exits(0);
    for sandbox in [sandbox, Sandbox::bundled()] {
        assert!(sandbox.read("judge.toml").starts_with("#:schema .judge.schema.json\n"));
        assert_eq!(sandbox.read(".judge.schema.json"), published);
    }
    let sandbox = Sandbox::new();
    sandbox.write(".judge.schema.json", "{}").judge("init").exits(0);
    assert_eq!(sandbox.read(".judge.schema.json"), "{}");
}

#[test]
fn all_settings_in_the_examples_and_the_manual_fit_and_mistakes_do_not() {
    needs!("check-jsonschema");
    let (sandbox, mut settings) = (Sandbox::bundled(), Vec::new());
    let files = ["examples", "docs"].map(|folder| walkdir::WalkDir::new(repository(folder)));
    for entry in files.into_iter().flatten().flatten() {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        let blocks = text.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
        settings.extend(blocks.map(String::from));
        settings.extend((entry.file_name() == "judge.toml").then_some(text));
    }
    assert!(settings.len() > 25);
    let mut names = String::from("judge.toml");
    for (number, text) in settings.iter().enumerate() {
        sandbox.write(&format!("{number}.toml"), text);
        names += &format!(" {number}.toml");
    }
    validate(&sandbox, "settings", &names).exits(0);

    let mistakes =
        "solutoin = 'a.py'\n[compare]\nany_order = 'outer'\n[[input]]\ntype = 'integer'\n";
    sandbox.write("wrong.toml", mistakes);
    validate(&sandbox, "settings", "wrong.toml")
        .exits(1)
        .says("solutoin")
        .says("outer")
        .says("integer");
}

#[test]
#[ignore = "slow"]
fn each_kind_of_report_fits_its_own_schema_and_no_other() {
    needs!("check-jsonschema python3");
    let sandbox = Sandbox::new();
    let settings = "reference = 'right.py'\nverify = { rejected = ['class/*.py'] }
        input = [{ name = 'n', type = 'int', range = [1, 9] }]\ngroup = [{ name = 'all', points = 100 }]";
    sandbox.write("judge.toml", settings).case("all/1", "1\n", "1\n").case("all/2", "2\n", "2\n");
    sandbox.write("right.py", "print(int(input()) % 99)").write("class/kim.py", "print(1)");
    let reports = [
        ("run", "-s class/kim.py"),
        ("run", "-s right.py --shard 1/2"),
        ("run", "-s missing.py"),
        ("stress", "stress -s class/kim.py"),
        ("stress", "stress -s right.py --runs 5"),
        ("verify", "verify"),
        ("verify", "verify --mutants"),
        ("generate", "generate --mutants"),
        ("class", "class class --no-sandbox"),
    ];
    for (schema, arguments) in reports {
        sandbox.write(&format!("{schema}.json"), sandbox.json(arguments).to_string());
        validate(&sandbox, schema, &format!("{schema}.json")).exits(0);
    }
    for (schema, other) in
        [("run", "class"), ("class", "verify"), ("verify", "stress"), ("stress", "run")]
    {
        validate(&sandbox, schema, &format!("{other}.json")).exits(1);
    }
    sandbox.write("stored.json", std::fs::read(repository("tests/stored/report-v1.json")).unwrap());
    validate(&sandbox, "run", "stored.json").exits(0);
}
