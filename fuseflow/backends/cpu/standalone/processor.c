/* What the library asks of the machine. The C compiler makes this code, so it runs on any processor of its kind. */

#ifdef __x86_64__
#include <cpuid.h>

static bool has_feature(const struct feature *feature) {
    unsigned words[4], low = 0, high;
    if (__get_cpuid(1, &words[0], &words[1], &words[2], &words[3]) && words[2] & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & feature->state) == feature->state &&
           __get_cpuid_count(feature->leaf, 0, &words[0], &words[1], &words[2], &words[3]) &&
           words[feature->word] >> feature->bit & 1;
}
#else
static bool has_feature(const struct feature *feature) { return !feature; }
#endif

static struct message refusal;

static void look_at_processor(void) {
    for (const struct feature *feature = features; feature->name; feature++)
        if (!has_feature(feature))
            say(&refusal, "%s %s", refusal.length ? "," : "This library is for " PROCESSOR ", but this processor lacks",
                feature->name);
    if (refusal.length)
        say(&refusal, ". Export it with another --cpu");
}

static bool suits_processor(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_at_processor);
    return !refusal.length;
}

/* Gives how many of the two numbers the file has. */
static int read_numbers(const char *path, long *first, long *second) {
    FILE *file = fopen(path, "re");
    int count = file ? fscanf(file, "%ld %ld", first, second) : 0;
    if (file)
        fclose(file);
    return count;
}

/* Those that the process may run on, or fewer if its container has a quota. */
static long usable_cores(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    long quota = 0, period = 0, unused;
    if (read_numbers("/sys/fs/cgroup/cpu.max", &quota, &period) < 2) {
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", &quota, &unused);
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", &period, &unused);
    }
    if (quota > 0 && period > 0 && quota / period < cores)
        cores = quota / period;
    return cores > 1 ? cores : 1;
}
