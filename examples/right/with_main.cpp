#include <iostream>
#include <set>
#include <string>
#include <vector>

using namespace std;

int solution(int m, int n, vector<string> board) {
    int removed = 0;
    while (true) {
        set<pair<int, int>> gone;
        for (int y = 0; y + 1 < m; y++) {
            for (int x = 0; x + 1 < n; x++) {
                char c = board[y][x];
                if (c != '.' && c == board[y][x + 1] && c == board[y + 1][x] && c == board[y + 1][x + 1]) {
                    gone.insert({{y, x}, {y, x + 1}, {y + 1, x}, {y + 1, x + 1}});
                }
            }
        }
        if (gone.empty()) return removed;
        removed += gone.size();
        // From the top down, so that a fall moves no block that is yet to vanish.
        for (auto [y, x] : gone) {
            for (int k = y; k > 0; k--) board[k][x] = board[k - 1][x];
            board[0][x] = '.';
        }
    }
}

int main() {
    cout << solution(4, 5, {"CCBDE", "AAADE", "AAABF", "CCBBF"}) << endl;
}
