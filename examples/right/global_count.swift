var removed = 0

func solution(_ m: Int, _ n: Int, _ board: [String]) -> Int {
    let rows = board.reversed().map { Array($0) }
    // Columns from the bottom up, so that dropping a block is also the fall.
    var columns = (0..<n).map { x in rows.map { $0[x] } }
    while true {
        var gone = Set<[Int]>()
        for x in 0..<n - 1 {
            for y in 0..<m - 1 where y + 1 < min(columns[x].count, columns[x + 1].count) {
                let square = [[x, y], [x, y + 1], [x + 1, y], [x + 1, y + 1]]
                if square.allSatisfy({ columns[$0[0]][$0[1]] == columns[x][y] }) { gone.formUnion(square) }
            }
        }
        if gone.isEmpty { return removed }
        removed += gone.count
        for x in 0..<n {
            columns[x] = columns[x].enumerated().filter { !gone.contains([x, $0.offset]) }.map { $0.element }
        }
        print("removed \(removed):", columns.map { String($0) })
    }
}
