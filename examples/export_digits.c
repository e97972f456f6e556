/* Reads images of 64 floats from standard input, and prints their digits. export_digits.py builds and runs it. */

#include <stdio.h>

#include "classifier.h"

int main(void) {
    static float pixels[100][64];
    int64_t count = fread(pixels, sizeof pixels[0], 100, stdin);

    classifier_handle *handle;
    classifier_inputs inputs = {.images = {&pixels[0][0], {count, 64}}};
    classifier_outputs outputs;
    int status = classifier_create(&handle, 0);
    if (status == CLASSIFIER_OK)
        status = classifier_run(handle, &inputs, &outputs);
    if (status != CLASSIFIER_OK)
        fprintf(stderr, "%s\n", classifier_error(handle));
    else
        for (int64_t i = 0; i < outputs.digits.shape[0]; i++)
            printf("%d ", (int)outputs.digits.data[i]);
    classifier_destroy(handle);
    return status;
}
