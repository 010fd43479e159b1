class Solution {
    fun solution(m: Int, n: Int, board: Array<String>): Int {
        // Columns from the bottom up, so that dropping a block is also the fall.
        var columns = List(n) { x -> List(m) { y -> board[m - 1 - y][x] } }
        while (true) {
            val gone = HashSet<Pair<Int, Int>>()
            for (x in 0 until n - 1) {
                for (y in 0 until minOf(columns[x].size, columns[x + 1].size) - 1) {
                    val square = listOf(x to y, x to y + 1, x + 1 to y, x + 1 to y + 1)
                    if (square.all { (i, j) -> columns[i][j] == columns[x][y] }) gone += square
                }
            }
            if (gone.isEmpty()) return m * n - columns.sumOf { it.size }
            columns = columns.mapIndexed { x, column -> column.filterIndexed { y, _ -> x to y !in gone } }
        }
    }
}
