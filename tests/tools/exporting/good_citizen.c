/* Checks what a library leaves of its process: the threads, the floating-point mode, a forked child and the memory. */

#define _GNU_SOURCE
#include <dirent.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d\n", __LINE__), exit(1)))

enum { ROWS = 4096 };
static float x[ROWS][64], first[ROWS][64];

static int count_threads(void) {
    int count = -2;
    DIR *folder = opendir("/proc/self/task");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int run(model_handle *handle, int64_t copies, model_outputs *outputs) {
    model_inputs inputs = {.x = {&x[0][0], {ROWS, 64}}, .copies = {&copies}};
    return model_run(handle, &inputs, outputs);
}

static int repeats_itself(model_handle *handle) {
    model_outputs outputs;
    return run(handle, 1, &outputs) == MODEL_OK && !memcmp(outputs.y.data, first, sizeof first);
}

int main(void) {
    for (int i = 0; i < ROWS * 64; i++)
        x[i / 64][i % 64] = i % 1000 / 7.0f; /* the zeros are divided by */
    model_handle *handle;
    model_outputs outputs;
    REQUIRE(model_create(&handle, -1) == MODEL_INVALID_ARGUMENT && !handle && strlen(model_error(NULL)));
    REQUIRE(model_run(NULL, NULL, NULL) == MODEL_INVALID_ARGUMENT);
    REQUIRE(model_create(&handle, 0) == MODEL_OK && model_run(handle, NULL, NULL) == MODEL_INVALID_ARGUMENT);
    REQUIRE(run(handle, 1, &outputs) == MODEL_OK);
    memcpy(first, outputs.y.data, sizeof first);
    printf("%d", count_threads());

    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    int traps = feenableexcept(FE_DIVBYZERO | FE_INVALID) < 0 ? 0 : fegetexcept();
    REQUIRE(repeats_itself(handle) && fegetexcept() == traps && !fetestexcept(FE_ALL_EXCEPT));
    volatile float least = 1e-38f, one = 1;
    REQUIRE(least / 4 > 0 && one + least > 1);
    fesetenv(FE_DFL_ENV);

    int status;
    if (!fork()) {
        status = repeats_itself(handle);
        model_destroy(handle);
        _exit(!status);
    }
    REQUIRE(wait(&status) > 0 && status == 0);

    setrlimit(RLIMIT_AS, &(struct rlimit){1L << 30, 1L << 30});
    REQUIRE(run(handle, 4096, &outputs) == MODEL_RESOURCE_EXHAUSTED && strstr(model_error(handle), "Out of memory"));
    REQUIRE(run(handle, INT64_MAX / 2, &outputs) != MODEL_OK && repeats_itself(handle));

    model_destroy(handle);
    for (int i = 0; i < 5000 && count_threads() > 1; i++) /* a thread that has been joined is listed a moment longer */
        usleep(1000);
    printf(" %d", count_threads());
    return 0;
}
