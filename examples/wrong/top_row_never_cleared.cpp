// Marks matches in lower case, but never clears a marked block in the top row: it falls and matches again.
#include <cctype>
#include <string>
#include <vector>

using namespace std;

int solution(int m, int n, vector<string> board) {
    int removed = 0;
    for (int before = -1; removed > before;) {
        before = removed;
        for (int y = 0; y + 1 < m; y++) {
            for (int x = 0; x + 1 < n; x++) {
                char *square[] = {&board[y][x], &board[y][x + 1], &board[y + 1][x], &board[y + 1][x + 1]};
                bool same = board[y][x] != '.';
                for (char *block : square) same = same && tolower(*block) == tolower(board[y][x]);
                for (char *block : square) {
                    if (same && isupper(*block)) *block = tolower(*block), removed++;
                }
            }
        }
        for (int y = 1; y < m; y++) {
            for (int x = 0; x < n; x++) {
                if (!islower(board[y][x])) continue;
                for (int k = y; k > 0; k--) board[k][x] = board[k - 1][x];
                board[0][x] = '.';
            }
        }
    }
    return removed;
}
