/* Times an exported network of one input: exported LIBRARY INPUT OUTPUT SECONDS. exported.py builds and runs it.
 * It prints the seconds from before loading the library to its first result, and then the median step. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "model.h"

#define FIND(name) __typeof__(name) *call_##name = dlsym(library, #name)

enum { MAX_RUNS = 100000 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static int compare(const void *a, const void *b) { return *(const double *)a < *(const double *)b ? -1 : 1; }

int main(int count, char **words) {
    static char data[1 << 26];
    static double times[MAX_RUNS];
    if (count != 5 || !fread(data, 1, sizeof data, fopen(words[2], "rb")))
        return 2;

    double start = now();
    void *library = dlopen(words[1], RTLD_NOW);
    FIND(model_create);
    FIND(model_run);
    FIND(model_input);
    FIND(model_output);
    model_inputs inputs = {.x0 = {(void *)data}};
    for (int axis = 0; axis < call_model_input(0)->rank; axis++)
        inputs.x0.shape[axis] = call_model_input(0)->shape[axis];
    model_handle *handle;
    model_outputs outputs;
    if (call_model_create(&handle, 0) || call_model_run(handle, &inputs, &outputs))
        return 1;
    double ready = now() - start, deadline = now() + atof(words[4]);

    int runs = 0;
    while (runs < 3 || (runs < MAX_RUNS && now() < deadline)) {
        start = now();
        call_model_run(handle, &inputs, &outputs);
        times[runs++] = now() - start;
    }
    qsort(times, runs, sizeof *times, compare);
    printf("%g %g\n", ready, times[runs / 2]);
    return !fwrite(outputs.y.data, call_model_output(0)->bytes, 1, fopen(words[3], "wb"));
}
