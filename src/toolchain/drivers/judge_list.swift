// Lets the driver read and write the `ListNode` of the file that this text is added to.
extension ListNode: JudgeNode {
    static func judgeMake(_ word: JudgeWord) -> AnyObject { ListNode(.init(judgeWord: word)) }
    var judgeValue: String { val.judgeEncoded }
    var judgeLinks: [AnyObject?] {
        get { [next] }
        set { next = newValue[0] as? ListNode }
    }
}
