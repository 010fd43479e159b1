// A library that turns the program it is preloaded into into a server, as exec/server.rs describes.
// Each run is a fork, made after the shared libraries have loaded and before any of the program's own
// code, static initialisers included. It frees no memory, so a run finds the heap as it would afresh.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LINE = 512 };

typedef int Start(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end);

// The constructor and destructor of `std::ios_base::Init`. Both are null in a program without
// libstdc++.
extern void construct_init(char *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void destruct_init(char *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

// Null before glibc 2.32.
extern char __libc_single_threaded __attribute__((weak));

// A number that the program's own files won't get.
enum { HIGH_DESCRIPTOR = 200 };

static int replies;
static pid_t run;
// Shared between the server and its forks.
static volatile int *has_replied;
static char line[LONGEST_LINE], folder[PATH_MAX], *words[LONGEST_LINE + 2];

static int open_pipe(const char *variable, int access) {
    const char *path = getenv(variable);
    int pipe = path ? open(path, access) : -1;
    if (pipe < 0) _exit(1);
    return pipe;
}

// A fork would lack the threads that a library has started. /proc/self/task has a link for each
// thread, and two more.
static int has_other_threads(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink > 3;
}

// Before GCC 13, each C++ program sets up the standard streams by itself, which takes longer than a
// small run. The first `std::ios_base::Init` does that for good, and later ones only flush as they go.
static void set_up_cpp_streams(void) {
    char object = 0;
    if (construct_init && destruct_init) {
        construct_init(&object);
        destruct_init(&object);
    }
}

static long microseconds(struct timeval time) {
    return time.tv_sec * 1000000L + time.tv_usec;
}

static int reply(int code, const struct rusage *usage) {
    long cpu = microseconds(usage->ru_utime) + microseconds(usage->ru_stime);
    int length = snprintf(line, sizeof line, "%d %ld %ld\n", code, usage->ru_maxrss * 1024, cpu);
    return write(replies, line, (size_t)length) == length;
}

// The last thing that `exit` calls. Replying here spares the judge the wait for the process to be torn
// down, which takes longer than a small run. A run with threads or children isn't over yet, though.
static void reply_early(int code, void *unused) {
    (void)unused;
    struct rusage usage, children;
    siginfo_t any;
    int is_alone = getpid() == run && &__libc_single_threaded && __libc_single_threaded && waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) < 0;
    if (!is_alone || getrusage(RUSAGE_CHILDREN, &children) != 0 || children.ru_maxrss != 0) return;
    if (fflush(NULL) != 0 || getrusage(RUSAGE_SELF, &usage) != 0) return;
    *has_replied = reply(code & 0xff, &usage);
    // `exit` would go on to move stdin's position, which the next run shares.
    _exit(code);
}

static void reply_for(pid_t child) {
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) _exit(1);
    kill(-child, SIGKILL);
    if (!*has_replied && !reply(WIFEXITED(status) ? WEXITSTATUS(status) : -1, &usage)) _exit(1);
    *has_replied = 0;
}

// Waits for a request, and adds its arguments to `words`. Gives the number of words.
static int take_request(int requests) {
    ssize_t length = read(requests, line, sizeof line);
    // The judge may have made the working folder anew since the last run.
    if (length <= 0 || chdir(folder) != 0) raise(SIGKILL);
    line[length - 1] = 0;
    int count = 1;
    for (char *word = line, *end; (end = strchr(word, '\x1f')); word = end + 1) {
        *end = 0;
        words[count++] = word;
    }
    return count;
}

// An executable's first instructions call this function of glibc's, which runs its initialisers and `main`.
int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end) {
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    if (!start || argc != 1 || has_other_threads() || !getcwd(folder, sizeof folder)) _exit(1);
    int requests = open_pipe("JUDGE_REQUESTS", O_RDONLY), opened = open_pipe("JUDGE_REPLIES", O_WRONLY);
    replies = fcntl(opened, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    close(opened);
    has_replied = mmap(NULL, sizeof *has_replied, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (replies < 0 || has_replied == MAP_FAILED || on_exit(reply_early, NULL) != 0) _exit(1);
    // The programs that a run starts must not become servers.
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    set_up_cpp_streams();
    words[0] = argv[0];
    if (write(replies, "0\n", 2) < 0) _exit(1);
    // The fork comes before its request, so it is made while the judge is busy with the last run.
    for (pid_t child; (child = fork()) != 0;) reply_for(child);
    setpgid(0, 0);
    run = getpid();
    int count = take_request(requests);
    close(requests);
    return start(main, count, count > 1 ? words : argv, init, fini, loader_fini, stack_end);
}
