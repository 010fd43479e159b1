/// Passes the `TreeNode` of the file that this text is added to.
mod judge_tree {
    use std::cell::RefCell;
    use std::rc::Rc;

    use crate::judge_driver::{length, write_text, Argument, Call, Returned};
    use crate::TreeNode;

    type Tree = Option<Rc<RefCell<TreeNode>>>;

    fn read_node(call: &mut Call) -> Tree {
        let word = Some(call.word()).filter(|word| *word != "n")?;
        let node = TreeNode { val: Argument::read(word, call), left: None, right: None };
        Some(Rc::new(RefCell::new(node)))
    }

    fn children(node: &RefCell<TreeNode>) -> [Tree; 2] {
        [node.borrow().left.clone(), node.borrow().right.clone()]
    }

    /// Finds a cycle without marking nodes, since right answers may share subtrees. A path that
    /// runs into a cycle reaches a node that it also has at half that depth.
    fn has_cycle(root: &Tree) -> bool {
        let (mut path, mut waiting) = (Vec::new(), vec![(root.clone(), 0)]);
        while let Some((next, depth)) = waiting.pop() {
            let Some(node) = next else { continue };
            if depth > 0 && path[depth / 2] == Rc::as_ptr(&node) {
                return true;
            }
            path.truncate(depth);
            path.push(Rc::as_ptr(&node));
            waiting.extend(children(&node).map(|child| (child, depth + 1)));
        }
        false
    }

    impl Argument for Tree {
        fn read(word: &'static str, call: &mut Call) -> Self {
            let nodes: Vec<Tree> = (0..length(word)).map(|_| read_node(call)).collect();
            let mut children = nodes.iter().skip(1).cloned();
            for mut node in nodes.iter().flatten().map(|node| node.borrow_mut()) {
                (node.left, node.right) = (children.next().flatten(), children.next().flatten());
            }
            let root = nodes.first().cloned().flatten();
            call.watch(|| Box::into_raw(Box::new(root.clone())));
            root
        }
    }

    impl Returned for Tree {
        fn write(&self, out: &mut String) {
            if has_cycle(self) {
                return write_text('?', "a tree with a cycle", out);
            }
            let (mut nodes, mut done) = (vec![self.clone()], 0);
            while let Some(next) = nodes.get(done) {
                nodes.extend(next.as_deref().map(children).into_iter().flatten());
                done += 1;
            }
            let count = nodes.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            *out += &format!("[{count} ");
            for node in &nodes[..count] {
                match node {
                    Some(node) => node.borrow().val.write(out),
                    None => *out += "n ",
                }
            }
        }
    }
}
