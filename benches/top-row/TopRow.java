// Marks matches in lower case, but never clears a marked block in the top row.
class TopRow {
    static int removed;

    public int solution(int m, int n, String[] board) {
        char[][] grid = new char[m][];
        for (int y = 0; y < m; y++) grid[y] = board[y].toCharArray();
        for (int before = -1; removed > before; ) {
            before = removed;
            for (int y = 0; y + 1 < m; y++) {
                for (int x = 0; x + 1 < n; x++) {
                    char lower = Character.toLowerCase(grid[y][x]);
                    boolean same = lower != '.';
                    for (int k = 0; k < 4; k++) same &= Character.toLowerCase(grid[y + k / 2][x + k % 2]) == lower;
                    for (int k = 0; same && k < 4; k++) {
                        if (grid[y + k / 2][x + k % 2] != lower) removed++;
                        grid[y + k / 2][x + k % 2] = lower;
                    }
                }
            }
            for (int y = 1; y < m; y++) {
                for (int x = 0; x < n; x++) {
                    if (!Character.isLowerCase(grid[y][x])) continue;
                    for (int k = y; k > 0; k--) grid[k][x] = grid[k - 1][x];
                    grid[0][x] = '.';
                }
            }
        }
        return removed;
    }
}
