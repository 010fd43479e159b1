//! Writes the start of a checker, which reads the declared input and accepts nothing yet.

use std::path::Path;

use crate::base::{Result, files};
use crate::grade::learn_layout;
use crate::inputs::PythonReader;
use crate::load::{Policy, Problem, Request};

pub(crate) const CHECKER_NAME: &str = "checker.py";

/// Writes the checker for the request's problem, which may be a statement, and never overwrites a
/// file. Returns whether the problem's inputs are declared.
pub(crate) fn init_checker(request: &Request) -> Result<bool> {
    let problem = Problem::load(request, Policy::Search)?;
    let mut schema = problem.interface.schema.clone();
    learn_layout(&mut schema, &problem.cases_if_any(!request.paths.is_empty(), &|_| {})?);
    let PythonReader { helpers, statements, indent } = schema.python_reader();
    let imports = if helpers.contains("re.") { "import re\nimport sys" } else { "import sys" };
    let source = format!(
        r#""""Says whether an output is right. The judge runs: {CHECKER_NAME} INPUT OUTPUT ANSWER"""

{imports}

# The words of the solution's output, and of one right answer. next(output, None) gives the next.
output, answer = (iter(open(path).read().split()) for path in sys.argv[2:4])
{helpers}

def reject(why):
    print(why, file=sys.stderr)
    sys.exit(1)


{statements}{indent}# Check the output here, and call reject("why") if it is wrong.

# Delete these two lines once the check is written. Reaching the end then accepts.
print("{CHECKER_NAME} isn't filled in yet", file=sys.stderr)
sys.exit(3)
"#
    );
    files::create(Path::new(CHECKER_NAME), source.as_bytes())?;
    Ok(!schema.inputs.is_empty())
}
