/// Passes the `ListNode` of the file that this text is added to.
mod judge_list {
    use crate::judge_driver::{length, Argument, Call, Returned};
    use crate::ListNode;

    impl Argument for Option<Box<ListNode>> {
        fn read(word: &'static str, call: &mut Call) -> Self {
            let mut head = None;
            let mut end = &mut head;
            for _ in 0..length(word) {
                end = &mut end.insert(Box::new(ListNode { val: call.item(), next: None })).next;
            }
            head
        }
    }

    impl Returned for Option<Box<ListNode>> {
        fn write(&self, out: &mut String) {
            let nodes = std::iter::successors(self.as_deref(), |node| node.next.as_deref());
            nodes.map(|node| &node.val).collect::<Vec<_>>().write(out);
        }
    }
}
