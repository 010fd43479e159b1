//! `judge.toml`.

use crate::sandbox::Sandbox;

#[test]
fn a_mistyped_setting_names_its_line_and_the_nearest_key() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a", "a");
    for (settings, message) in [
        ("\n[limits]\ntiem = 1", "judge.toml, line 3: unknown key `tiem`; did you mean `time`?"),
        ("solutoin = 'x'", "line 1: unknown key `solutoin`; did you mean `solution`?"),
        ("[compare]\nmode = 'token'", "line 2: unknown value `token`; did you mean `tokens`?"),
        (
            "[[override]]\nfilter = '*'\nmemry = 1",
            "line 3: unknown key `memry`; did you mean `memory`?",
        ),
        ("[language.c]\nbiuld = []", "did you mean `build`?"),
        ("[language.zig]\nrun = ['x']", "without `extensions` or `run`"),
        ("[limits]\ntime = 'soon'", "line 2: \"soon\" is not a time"),
        ("[limits]\nmemory = -1", "is not a size"),
        ("solution = 3", "line 1: a program is"),
        ("cases = ", "line 1"),
        ("[limits]\nsolution = 'm.js'", "line 2: unknown key `solution`; move it above the first"),
        ("[limits]\nassume = [\n'n > 0',\n]", "move it above the first table"),
        ("[group]\nname = 'a'\n[group]\nname = 'b'", "write each [group] as [[group]]"),
        ("[group]\nname = 'a'", "write each [group] as [[group]]"),
        ("[[limits]]\ntime = 1", "write [limits], since"),
        ("[limits]\n[limits]", "put all the keys of [limits] under one heading"),
        (
            "cases = 'case'",
            "judge.toml: `cases` names case, but there is no such folder; did you mean `cases`?",
        ),
        (&"#".repeat(2 << 20), "judge.toml: too large"),
    ] {
        sandbox.write("judge.toml", settings).judge("-c cat").exits(2).says(message);
    }
    sandbox.judge("-c cat --config missing.toml").exits(2).says("missing.toml: can't read it");
}

#[test]
fn the_nearest_file_applies_and_its_programs_run_in_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "solution = ['false']").write("answer", "outer");
    sandbox
        .write("p/judge.toml", "cases = 'data'\nsolution = ['cat', 'answer']")
        .write("p/answer", "inner");
    sandbox.write("p/data/g/1.in", "").write("p/data/g/1.out", "inner");
    sandbox.judge("p/data/g").exits(0).says("p/judge.toml · ").says("AC  g/1");
    sandbox.judge("--config p/judge.toml run").exits(0);
    sandbox.judge("p/data -c 'cat answer'").exits(1).says("got outer");
    sandbox.judge("p/data --config judge.toml").exits(1).says("RE");
}

#[test]
fn the_search_stays_out_of_shared_folders() {
    let sandbox = Sandbox::new();
    sandbox
        .write("shared/judge.toml", "solution = ['cat']")
        .write("shared/mine/1.in", "")
        .write("shared/mine/1.out", "");
    sandbox.judge("shared/mine").exits(0);
    sandbox.run("chmod 1777 shared");
    sandbox.judge("shared/mine").exits(2).says("no solution");
}

#[test]
fn overrides_change_a_group_and_flags_win() {
    let sandbox = Sandbox::new();
    for name in ["large/deep/1", "loose/1", "small/1"] {
        sandbox.case(name, "ABC", if name == "loose/1" { "abc" } else { "ABC" });
    }
    let settings = "solution = ['cat']\n[limits]\noutput = '2B'\n[[override]]\nfilter = 'l*/*'\noutput = 1\n\
                    [[override]]\nfilter = 'loose'\ncompare.ignore_case = true\n[[override]]\nfilter = 'typo'\ntime = 1";
    sandbox.write("judge.toml", settings);
    assert_eq!(sandbox.verdicts(""), "large/deep/1:AC loose/1:AC small/1:OLE");
    assert_eq!(sandbox.verdicts("--output-limit 1B --filter large"), "large/deep/1:OLE");
    sandbox.judge("").says("warning: the [[override]] for `typo` matches no case");
}

#[test]
fn without_settings_the_test_folder_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write("test/sample-1.in", "a").write("test/sample-1.out", "a");
    assert_eq!(sandbox.verdicts("-c cat"), "sample-1:AC");
}

#[test]
fn a_suggestion_is_offered_only_when_it_is_close() {
    let sandbox = Sandbox::new();
    let said = |settings: &str| sandbox.write("judge.toml", settings).judge("-c cat").exits(2);
    said("[limits]\nweight = 1")
        .says("use one of these here: time, memory")
        .never_says("did you mean");
    said("[limits]\ntime_limit = 1").says("did you mean `time`?");
    said("tolerance = 1e-6").says("put it under [compare]");
    sandbox.judge("strees -s a.py").exits(2).says("did you mean `judge stress`?");
    sandbox.write("judge.toml", "").judge("nowhere -c cat").exits(2).never_says("did you mean");
}

#[test]
fn marks_that_come_with_pasted_settings_are_named() {
    let sandbox = Sandbox::new();
    for (settings, cause) in [
        ("```toml\ncases = 'a'\n```\n", "remove the ``` lines"),
        ("cases =\u{a0}'a'\n", "the special space U+00A0"),
        ("cases = “a”\n", "curly quotes"),
        ("cases = a # “b”\n", "correct that line"),
    ] {
        sandbox.write("judge.toml", settings).judge("").exits(2).says("line 1").says(cause);
    }
}

#[test]
fn init_names_all_that_it_writes_and_leads_a_setter_on() {
    let sandbox = Sandbox::new();
    sandbox.judge("init").exits(0).says("wrote .judge.schema.json").says("`judge generate`");
    let template = sandbox.read("judge.toml");
    let tables = &template[template.find("# A subtask").unwrap()..];
    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let lines = tables.lines().filter_map(|line| line.strip_prefix("# ")).filter(is_setting);
    let settings = Vec::from_iter(lines).join("\n");
    assert!(["[[group]]", "[[generate]]", "[verify]"].iter().all(|text| settings.contains(text)));
    sandbox.case("small/1", "a", "a").write("judge.toml", settings);
    sandbox.judge("-c cat").exits(0).says("30 of 30");
    sandbox.run("rm judge.toml");
    sandbox.judge("init").exits(0).never_says(".judge.schema.json");
}

#[test]
fn a_mistyped_group_or_solution_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.case("small/1", "a", "a").write("wrong.sh", "");
    for (more, meant) in [
        ("[[group]]\nname = 'large'\nrequires = ['smal']", "small"),
        ("[[verify.solution]]\nfile = 'wrong.sh'\ngroups = { smal = 'WA' }", "small"),
        ("[verify]\nrejected = ['wrnog.sh']", "wrong.sh"),
    ] {
        sandbox.write("judge.toml", format!("[[group]]\nname = 'small'\n{more}"));
        sandbox.judge("verify").exits(2).says(&format!("did you mean `{meant}`?"));
    }
}

#[test]
fn a_number_in_quotes_is_explained_without_rusts_types() {
    let sandbox = Sandbox::new();
    sandbox.case("a/1", "", "").write("judge.toml", "group = [{ name = 'a', points = '100' }]");
    sandbox.judge("-c cat").exits(2).says("expected a number; remove the quotes");
}
