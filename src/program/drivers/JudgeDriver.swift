// Calls a Swift function with the judge's arguments. See schema/wire.rs for the encoding.
// The function's own signature picks each argument's type, among those that fit the declared one.
// Foundation is left out, since loading it takes longer than most cases.
#if canImport(Glibc)
import Glibc
#else
import Darwin
#endif

protocol JudgeValue {
    associatedtype JudgeDeclared
    init(judgeWord: String)
    var judgeEncoded: String { get }
}

extension JudgeValue where Self: FixedWidthInteger {
    init(judgeWord: String) { self = Self(judgeWord, radix: 10)! }
    var judgeEncoded: String { "i\(self) " }
}

extension JudgeValue where Self: BinaryFloatingPoint {
    init(judgeWord: String) { self.init(Double(judgeWord)!) }
    var judgeEncoded: String { "f\(self) " }
}

extension Int: JudgeValue { typealias JudgeDeclared = Int }
extension Int32: JudgeValue { typealias JudgeDeclared = Int }
extension Int64: JudgeValue { typealias JudgeDeclared = Int }
extension Float: JudgeValue { typealias JudgeDeclared = Double }
extension Double: JudgeValue { typealias JudgeDeclared = Double }

extension Bool: JudgeValue {
    typealias JudgeDeclared = Bool
    init(judgeWord: String) { self = judgeWord == "1" }
    var judgeEncoded: String { self ? "b1 " : "b0 " }
}

extension String: JudgeValue {
    typealias JudgeDeclared = String
    init(judgeWord: String) {
        var digits = judgeWord.makeIterator()
        var bytes: [UInt8] = []
        while let high = digits.next()?.hexDigitValue, let low = digits.next()?.hexDigitValue {
            bytes.append(UInt8(high * 16 + low))
        }
        self.init(decoding: bytes, as: UTF8.self)
    }
    var judgeEncoded: String {
        var word = "s"
        for byte in utf8 { word += String(256 + Int(byte), radix: 16).dropFirst() }
        return word + " "
    }
}

extension Array: JudgeValue where Element: JudgeValue {
    typealias JudgeDeclared = [Element.JudgeDeclared]
    init(judgeWord: String) { self = (0..<Int(judgeWord)!).map { _ in JudgeDriver.read(Element.JudgeDeclared.self) } }
    var judgeEncoded: String { "[\(count) " + map { $0.judgeEncoded }.joined() }
}

@_silgen_name("backtrace")
private func judgeBacktrace(_ frames: UnsafeMutablePointer<Int>, _ room: Int32) -> Int32
@_silgen_name("backtrace_symbols_fd")
private func judgeWriteFrames(_ frames: UnsafeMutablePointer<Int>, _ count: Int32, _ file: Int32)

enum JudgeDriver {
    static let input = fopen(getenv("JUDGE_CALL"), "r")!
    static let output = fopen(getenv("JUDGE_RESULT"), "w")!
    static let frames = UnsafeMutablePointer<Int>.allocate(capacity: 64)
    static var hasReturned = false

    static func begin() {
        // A signal handler can't safely allocate.
        _ = (frames, output)
        for number in [SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGSEGV] { signal(number) { JudgeDriver.trace($0) } }
        atexit { JudgeDriver.trace(0) }
    }

    /// With signal 0, the function has called exit.
    @inline(__always)
    static func trace(_ number: Int32) {
        if number != 0 { signal(number, SIG_DFL) }
        if !hasReturned {
            fputs("#\n", output)
            fflush(nil)
            judgeWriteFrames(frames, judgeBacktrace(frames, 64), fileno(output))
        }
        if number != 0 { raise(number) }
    }

    static func read<T: JudgeValue>(_ declared: T.JudgeDeclared.Type) -> T {
        var bytes: [UInt8] = []
        _ = getc_unlocked(input)
        while case let byte = getc_unlocked(input), byte > 32 { bytes.append(UInt8(byte)) }
        return T(judgeWord: String(decoding: bytes, as: UTF8.self))
    }

    @inline(never)
    static func finish<T: JudgeValue>(_ result: T) {
        hasReturned = true
        fputs(result.judgeEncoded, output)
        fclose(output)
    }
}
