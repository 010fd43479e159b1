// Calls a C++ function with the judge's arguments. See schema/wire.rs for the encoding.
// It comes before the user's code, out of reach of its macros, and declares few global names.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

namespace judge_driver {

// Declared here, since their headers would take names such as `index`, `pause` and `link` from the user.
extern "C" int backtrace(void **, int);
extern "C" void backtrace_symbols_fd(void *const *, int, int) noexcept;
#define JUDGE_STRING(x) #x
#define JUDGE_SYMBOL(prefix, name) __asm__(JUDGE_STRING(prefix) name)
void (*on_signal(int, void (*)(int)))(int) JUDGE_SYMBOL(__USER_LABEL_PREFIX__, "signal");
unsigned set_alarm(unsigned) JUDGE_SYMBOL(__USER_LABEL_PREFIX__, "alarm");
int send_signal(int) JUDGE_SYMBOL(__USER_LABEL_PREFIX__, "raise");

static std::FILE *in, *out;
static bool has_returned;

// With signal 0, the function has called exit.
static void trace(int signal) {
    if (signal) {
        // After a fault inside malloc, tracing may deadlock. The alarm then ends it as the crash that it is.
        static int fault;
        fault = signal;
        on_signal(signal, nullptr);
        on_signal(14, [](int) { send_signal(fault), std::_Exit(128 + fault); });
        set_alarm(1);
    }
    if (!has_returned) {
        void *frames[64];
        std::fputs("#\n", out);
        std::fflush(out);
        backtrace_symbols_fd(frames, backtrace(frames, 64), fileno(out));
        std::fflush(stdout);
    }
    if (signal) send_signal(signal);
}

static void begin() {
    in = std::fopen(std::getenv("JUDGE_CALL"), "r");
    out = std::fopen(std::getenv("JUDGE_RESULT"), "w");
    if (!in || !out) std::perror("judge driver"), std::exit(1);
    for (int signal : {4, 5, 6, 8, 11}) on_signal(signal, trace);
    std::atexit([] { trace(0); });
}

static std::string word() {
    std::string body;
    getc_unlocked(in);
    for (int c; (c = getc_unlocked(in)) > ' ';) body += static_cast<char>(c);
    return body;
}

template <class T> void read(T &value) {
    std::string body = word();
    if constexpr (std::is_floating_point<T>::value) {
        value = std::strtod(body.c_str(), nullptr);
    } else if constexpr (std::is_arithmetic<T>::value) {
        value = static_cast<T>(std::stoll(body));
    } else if constexpr (std::is_same<T, std::string>::value) {
        auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
        for (std::size_t i = 0; i < body.size(); i += 2) value += static_cast<char>(digit(body[i]) * 16 + digit(body[i + 1]));
    } else {
        for (long long left = std::stoll(body); left > 0; left--) {
            typename T::value_type item{};
            judge_driver::read(item);
            value.push_back(std::move(item));
        }
    }
}

template <class T> void write(const T &value) {
    if constexpr (std::is_same<T, bool>::value) {
        std::fprintf(out, "b%d ", value ? 1 : 0);
    } else if constexpr (std::is_floating_point<T>::value) {
        std::fprintf(out, "f%.17g ", static_cast<double>(value));
    } else if constexpr (std::is_arithmetic<T>::value) {
        std::fprintf(out, "i%s ", std::to_string(value).c_str());
    } else if constexpr (std::is_convertible<T, std::string>::value) {
        std::fputc('s', out);
        for (unsigned char c : std::string(value)) std::fprintf(out, "%02x", c);
        std::fputc(' ', out);
    } else {
        std::fprintf(out, "[%zu ", value.size());
        for (const auto &item : value) judge_driver::write<typename T::value_type>(item);
    }
}

// Not inlined, or the optimiser would set the flag before the function has really returned.
template <class T> __attribute__((noinline)) void finish(const T &result) {
    has_returned = true;
    judge_driver::write(result);
    std::fclose(out);
}

}  // namespace judge_driver

// Only for a file that doesn't build without them: with these, a global `count` or `map` is ambiguous.
#ifdef JUDGE_ALL_HEADERS
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#else
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <iostream>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <unordered_set>
#endif
using namespace std;
#endif
