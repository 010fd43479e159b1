/* Misbehaves as its first argument says, for 20 seconds at the most. Prints "ok" if it gets to its end. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long amount;
static char block[1 << 20];

static void *burn(void *unused) {
    struct timespec used;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < amount);
    return unused;
}

static void *take(long mib, int touch) {
    volatile char *memory = mmap(0, mib << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) exit(9);
    for (long i = 0; touch && i < mib << 20; i += 4096) memory[i] = 1;
    return (void *)memory;
}

static long descend(long depth) {
    volatile char frame[64];
    frame[0] = 1;
    return depth ? descend(depth - 1) + frame[0] : 0;
}

static int child(void) {
    if (fork()) return 0;
    alarm(20);
    return 1;
}

int main(int argc, char **argv) {
    pthread_t thread;
    amount = argc > 2 ? atol(argv[2]) : 0;
    alarm(20);
#define WHEN(name) if (!strcmp(argv[1], name))
    WHEN("burn") burn(0);
    WHEN("stubborn") signal(SIGTERM, SIG_IGN), burn(0);
    WHEN("threads") pthread_create(&thread, 0, burn, 0), burn(0), pthread_join(thread, 0);
    WHEN("stray-burns") child() ? (burn(0), exit(0)) : (void)sleep(10);
    WHEN("unwaited") {
        signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 12; i++) child() ? (burn(0), exit(0)) : (void)wait(0);
    }
    WHEN("sleep") usleep(amount * 1000);
    WHEN("hold") take(amount, 1), sleep(10);
    WHEN("spike") munmap(take(amount, 1), amount << 20);
    WHEN("reserve") take(amount, 0), usleep(50000);
    WHEN("twins") child(), take(amount, 1), sleep(10);
    WHEN("share") take(amount, 1), child() ? (usleep(200000), exit(0)) : (void)wait(0);
    WHEN("flood") while (amount--) fwrite(block, 1, sizeof block, stdout);
    WHEN("flood-stderr") while (amount--) fwrite(block, 1, sizeof block, stderr);
    WHEN("segfault") raise(SIGSEGV);
    WHEN("abort") abort();
    WHEN("recurse") descend(amount);
    WHEN("background") if (child()) sleep(15), puts("late"), exit(0);
    WHEN("setsid") {
        if (child()) setsid(), usleep(150000), child(), sleep(15), exit(0);
        usleep(300000);
        fclose(fopen("started", "w"));
        sleep(amount);
    }
    puts("ok");
}
