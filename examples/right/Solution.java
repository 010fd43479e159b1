class Solution {
    public int solution(int m, int n, String[] board) {
        char[][] grid = new char[m][];
        for (int y = 0; y < m; y++) grid[y] = board[y].toCharArray();
        int removed = 0;
        for (int before = -1; removed > before; ) {
            before = removed;
            boolean[][] gone = new boolean[m][n];
            for (int y = 0; y + 1 < m; y++) {
                for (int x = 0; x + 1 < n; x++) {
                    char c = grid[y][x];
                    if (c != '.' && c == grid[y][x + 1] && c == grid[y + 1][x] && c == grid[y + 1][x + 1]) {
                        gone[y][x] = gone[y][x + 1] = gone[y + 1][x] = gone[y + 1][x + 1] = true;
                    }
                }
            }
            for (int x = 0; x < n; x++) {
                int floor = m - 1;
                for (int y = m - 1; y >= 0; y--) {
                    if (!gone[y][x]) grid[floor--][x] = grid[y][x];
                }
                removed += floor + 1;
                while (floor >= 0) grid[floor--][x] = '.';
            }
        }
        return removed;
    }
}
