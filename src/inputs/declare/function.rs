//! Declares `[function]`: a function that returns its answer, one that changes an argument, or a class.

use super::tables::CommandTable;
use super::{Checked, FunctionTable, check_name};
use crate::inputs::{ANY_NAME, Base, Call, Function, Method, Parameter, Schema, Type, USUAL_NAME};

impl Schema {
    pub(crate) fn declare_function(&mut self, table: FunctionTable) -> Checked<()> {
        let name = table.name.clone().unwrap_or_else(|| USUAL_NAME.into());
        let Some(last) = self.inputs.last() else {
            return Err("[function] needs an [[input]] for each of its parameters".into());
        };
        let is_class = last.ty.base == Base::Call;
        if is_class || name != ANY_NAME {
            check_name(&name)?;
        }
        let (returns, call) = match (&table.changes, table.returns) {
            (None, None) if is_class => (last.ty, Call::Methods(self.declared_methods()?)),
            _ if is_class => {
                return Err("a class has no `returns` or `changes`; each of its `commands` may have `returns`".into());
            }
            (Some(changed), count) => self.changed_input(changed, count)?,
            (None, Some(returns)) => (returns, Call::Returns),
            (None, None) => {
                return Err(
                    "[function] needs `returns`, or `changes` if its answer is an argument".into(),
                );
            }
        };
        let function = Function { name, returns, call };
        let own =
            self.inputs[..self.inputs.len() - usize::from(is_class)].iter().map(|input| input.ty);
        let of_methods = function
            .methods()
            .iter()
            .flat_map(|method| method.inputs.iter().map(|input| input.ty).chain(method.returns));
        match own
            .chain(of_methods)
            .chain(table.returns)
            .find(|ty| matches!(ty.base, Base::Block | Base::Call | Base::BigInt))
        {
            Some(Type { base: Base::Block, .. }) => {
                Err("a function can't take or return a block, which is for stdin programs".into())
            }
            Some(Type { base: Base::BigInt, .. }) => {
                Err("a function can't take or return a bigint; declare a string of digits".into())
            }
            Some(_) => Err("only the last input can be a call[]".into()),
            None => {
                self.function = Some(function);
                Ok(())
            }
        }
    }

    fn changed_input(&self, name: &str, count: Option<Type>) -> Checked<(Type, Call)> {
        let input = self.inputs.iter().position(|input| input.name == name);
        let input = input.ok_or_else(|| format!("`changes` names `{name}`, which is no input"))?;
        let ty = self.inputs[input].ty;
        if ty.depth == 0 && !ty.base.has_nodes() {
            return Err(format!("a function can change a list or a tree, but `{name}` is a {ty}"));
        }
        if count.is_some_and(|count| count.depth > 0 || !count.base.is_integer()) {
            return Err(
                "beside `changes`, `returns` can only be a count of items, as in returns = \"int\""
                    .into(),
            );
        }
        Ok((ty, Call::Changes { input, is_counted: count.is_some() }))
    }

    fn declared_methods(&self) -> Checked<Vec<Method>> {
        let method = |command: &CommandTable| {
            check_name(&command.name)?;
            let inputs = command
                .columns
                .iter()
                .filter_map(|table| Some(Parameter { name: table.name.clone(), ty: table.ty? }));
            Ok(Method {
                name: command.name.clone(),
                inputs: inputs.collect(),
                returns: command.returns,
            })
        };
        let (tables, _) = &self.source;
        tables.last().iter().flat_map(|calls| &calls.commands).flatten().map(method).collect()
    }
}
