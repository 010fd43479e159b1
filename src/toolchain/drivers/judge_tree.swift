// Lets the driver read and write the `TreeNode` of the file that this text is added to.
extension TreeNode: JudgeNode {
    static func judgeMake(_ word: JudgeWord) -> AnyObject { TreeNode(.init(judgeWord: word)) }
    var judgeValue: String { val.judgeEncoded }
    var judgeLinks: [AnyObject?] {
        get { [left, right] }
        set { (left, right) = (newValue[0] as? TreeNode, newValue[1] as? TreeNode) }
    }
}
